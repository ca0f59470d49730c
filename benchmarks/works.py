"""The names of the pieces of work that several of these files speak of."""

SHUFFLE = "shuffle 52 cards"
ONE_DECK = "shuffle one deck a call, and read its order"
HOLDEM = "deal hold'em to six"
REDEAL = "redeal 17 places, about half known"
SHOES = "step 4,096 shoes, reshuffles included"
HEARTS = "a world of hearts, 100 a position"

SEVEN_CARDS = "score seven cards"
SIX_SCORES = "score a six-seat showdown"
HEADS_UP = "equity trial, AhAs v KdKc"
SIX_HANDS = "equity trial, AhKh v five random"
RANGES = "equity trial, range v range"
EVERY_HAND = "every hand against every hand, on a "
ON_EVERY_KERNEL = [
    SHUFFLE,
    "shuffle 99 cards",
    "shuffle six packs",
    HOLDEM,
    SEVEN_CARDS,
    SIX_HANDS,
    RANGES,
    "exact equity, AhAs v KdKc",
]

BRIDGE = "a bridge deal: "
TWO_SEATS = BRIDGE + "a weak two, and an opening hand"
A_FIT = BRIDGE + "a fit in either major"
FIRST_DEAL = "the first bridge deal, with its set-up"
FIRST_THOUSAND = "the same two hands: a new process that makes 1,000 deals"
RARE_AUCTIONS = [
    "37 points",
    "a strong two",
    "a strong two, overcalled",
    "Stayman",
    "four freaks",
    "passed out",
]
COMBINED = [
    "1NT without a five-card major",
    "an opening hand",
    "a weak two",
    "seven losers",
    "four losers and six controls",
    "a solid minor",
]

STUDY = "simulate "
ON_A_CLUSTER = "processor time of a study: "
WITH_COPIES = "the exact chance that 7 cards from 60 cost at most 14"

SHOWDOWN_LOOP = "a Python loop: shuffle, draw two hands and a board, and see who wins"
CATEGORY_LOOP = "a Python loop: shuffle, draw seven, and name the kind of hand"
YARDSTICK = ("one call: draw seven cards", "random.sample")
A_LIST = ["text", "ints", "Hands", "a column of text"]

# Each of these families has a target for each of its members.
STUDIES = {"any_pair": 2.8, "hits_the_flop": 2.3, "keepable": 1.2, "combo": 1.2, "neighbours": 3}
BATCH_READERS = {
    SEVEN_CARDS: 1.2,
    "points of 13 cards": 1,
    "floats of 13 cards": 1,
    "suit lengths of 13 cards": 1,
    "counts of 7 cards": 1,
    "masks of 13 cards": 1,
    "losers of 13 cards": 1,
    "fits of 13 cards": 1,
    "ranks of 7 cards": 1,
    "the suit index of 7 cards": 1,
}
ONE_HAND = {
    "tally of a Hand": 1,
    "losers of an array": 1,
    "fits of a Hand": 1,
    "ranks of text": 1,
    "counts of a list": 1,
    "format_cards of a Hand": 1,
    "evaluate with wild cards": 1,
    "reshuffle of a list": 1,
    "redeal of text": 1,
    "a name in a Hand": 1,
    "a copy of a Deck": 1,
    "describe": 0.5,
    "the showdown of one deal": 0.5,
    "the showdown of a Table": 0.5,
    "a deep copy of a Hand": 0.5,
    "a deal with a Generator": 0.5,
}
