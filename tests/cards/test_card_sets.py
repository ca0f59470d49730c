"""Sets of cards, wherever they are taken: without=, wild=, Holding.count, values and grouped."""

import pickle
import secrets
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fastdeck as fd

PACK = fd.Deck(jokers=2)
OLD_JOKER_COUNT = (  # Holding.count("As joker", 2), as 0.3.0 pickled it
    b"ccopy_reg\n__newobj__\np0\n(cfastdeck\nHolding\np1\ntp2\nRp3\n(dp4\nVformat\np5\n"
    b"I1\nsVcards\np6\nc__builtin__\nbytes\np7\n(tRp8\nsVcount\np9\nVAs joker\np10\nsVb"
    b"ounds\np11\n(I2\nI2\ntp12\nsb."
)
NAMES = fd.format_cards(PACK).split()
LIBRARY = fd.Deck.from_counts({"Mountain": 9, "Jace, the Mind Sculptor": 2, "A": 3, "hearts": 0})
NUMBERED = fd.Deck.from_counts({str(number): 4 for number in range(1, 11)})
STAGES = [fd.Round("deal", hand=5)]


def having(*letters):
    return {name for name in NAMES[:52] if set(name) & set(letters)}


@pytest.mark.parametrize(
    ("written", "names"),
    [
        ("8 9 T", having(*"89T")),
        (" 10,\tj\r\nQueens; sixes ", having(*"TJQ6")),
        ("Hearts", having("h")),
        ("♥\ufe0f ♧", having("h", "c")),
        ("A, spades", having("A", "s")),
        ("jokers 2", having("2") | {"BJ", "RJ"}),
        ("K As", having("K") | {"As"}),
        (["deuces", ("Js Jh",), fd.Card("3c")], having("2") | {"Js", "Jh", "3c"}),
        ({"A", "K"}, having("A", "K")),
        (np.array(["A", "Kd"]), having("A") | {"Kd"}),
        (np.array([2, 7], np.uint8), {"2h", "3s"}),
        (range(4), having("2")),
        ("2s", {"2s"}),
        ("2 hearts", {"2h"}),
        ("♥ A K", {"Ah", "Kh"}),
        ("♠AK,♥,♦Q", {"As", "Ks", "Qd"}),
        ("ace of hearts, kings, red joker", having("K") | {"Ah", "RJ"}),
    ],
)
def test_a_set_means_the_same_everywhere(written, names):
    wanted = np.isin(NAMES, list(names))
    assert PACK.values(written).tolist() == wanted.tolist()
    assert PACK.grouped({"in": written}, rest="out").cards.tolist() == sorted(~wanted)
    assert fd.Deck(jokers=2, without=written).cards.tolist() == np.flatnonzero(~wanted).tolist()
    assert fd.Holding.count(written, 1).fits(PACK.cards[:, None]).tolist() == wanted.tolist()
    assert set(fd.Game("x", STAGES, deck=PACK, scoring="high", wild=written).wild.split()) == names


def test_without_takes_every_copy_of_a_rank_and_one_of_a_card():
    assert len(fd.Deck(without="8 9 T")) == 40
    copies = fd.counts(fd.Deck(packs=3, jokers=4, without="A, As Ks Ks, black joker"), kinds=54)
    assert copies[44:].tolist() == [3, 3, 3, 1, 0, 0, 0, 0, 1, 2]


@pytest.mark.parametrize("written", ["joker", "Jokers", "As, joker", "As joker", ["joker", "As"]])
def test_a_joker_in_a_set_is_either_one(written):
    assert PACK.values(written)[52:].tolist() == [1, 1]
    assert fd.evaluate("BJ RJ 2c 2d 2h", wild=written) == 7463
    assert fd.Holding.count(written, 2).fits("BJ RJ")


def test_an_old_pickle_counts_the_black_joker_as_it_did():
    old = pickle.loads(OLD_JOKER_COUNT)
    for holding in (old, pickle.loads(pickle.dumps(old))):
        assert holding.fits(["As BJ", "As RJ"]).tolist() == [True, False]


def test_a_decks_own_names_come_first():
    assert LIBRARY.values("Jace, the Mind Sculptor, A").tolist() == [0, 1, 1, 0]
    assert LIBRARY.values({("hearts", "A"): 0.5, "Mountain": -1}).tolist() == [-1, 0, 0.5, 0.5]
    assert len(fd.Deck(LIBRARY, without="A")) == 13
    dealer = fd.Dealer.from_deck(LIBRARY, 1, hands=[fd.Holding.count("A", 1)])
    assert dealer.probability == Fraction(3, 14)
    assert not fd.Holding.count("A", 0).fits(fd.Deck(LIBRARY).remove("A"))


def test_a_blackjack_from_six_packs():
    shoe = fd.Deck(packs=6)
    points = shoe.values({"A": 11, "T J Q K": 10})
    dealer = fd.Dealer.from_deck(shoe, 2)
    found = fd.simulate(lambda deals: fd.tally(deals.cards, points) == 21, dealer, exact=True)
    held = fd.Dealer.from_deck(shoe, 2, hands=[fd.Holding.total(points, 21)])
    assert found.fraction == held.probability == Fraction(192, 4043) and points.dtype == np.int64


def test_two_aces_in_five_cards():
    dealer = fd.Dealer.from_deck(fd.Deck(), 5, hands=[fd.Holding.count("A", "2+")])
    assert dealer.probability == Fraction(2257, 54145)


def test_values_cover_the_whole_deck_and_at_least_a_pack():
    deck = fd.Deck.short()
    deck.draw(36)
    assert deck.values({"J": 1, "Q": 2, "K": 3, "A": 4}).tolist() == fd.HCP.tolist()


def test_a_grouped_deck_is_one_of_counts():
    lands = [f"Land {number}" for number in range(37)]
    library = fd.Deck.from_counts(dict.fromkeys([*map(str, range(62)), *lands], 1))
    grouped = library.grouped({"Land": lands}, rest="Other")
    plain = fd.Deck.from_counts({"Land": 37, "Other": 62})
    assert (grouped.labels, list(grouped)) == (plain.labels, list(plain))
    library.remove(lands[:7])
    assert library.grouped({"Land": lands}, rest="Other").draw(92).count("Land") == 30


def test_a_grouped_deck_keeps_its_source_of_chance():
    def grouped(rng):
        return fd.Deck(rng=rng).grouped({"red": "hearts diamonds", "black": "clubs spades"})

    plain = fd.Deck.from_counts({"red": 26, "black": 26}, rng=7)
    assert list(grouped(7).shuffle()) == list(plain.shuffle())
    assert grouped(secrets.SystemRandom()).seed is None


@pytest.mark.parametrize(
    "use",
    [
        lambda cards: fd.Dealer.from_deck(NUMBERED, 2, hands={0: cards}),
        lambda cards: fd.Dealer.from_deck(NUMBERED, 2, dead=cards),
        lambda cards: fd.Dealer.from_deck(NUMBERED, 2, hands=[fd.Holding.count(cards, 1)]),
        lambda cards: fd.Holding.count(cards, 1).fits([0], NUMBERED.labels),
        lambda cards: pickle.loads(pickle.dumps(fd.Holding.count(cards, 1))).fits(NUMBERED),
        lambda cards: fd.Deck(NUMBERED, without=cards),
        lambda cards: fd.Deck(NUMBERED).remove(cards),
        NUMBERED.values,
    ],
)
def test_a_number_that_is_the_name_of_another_card_is_refused(use):
    for doubtful in ([8, 8], np.array([8, 8])):
        with pytest.raises(ValueError, match="card named '8'|a rank or a code"):
            use(doubtful)
    for plain in (["8", "8"], np.array([7, 7], np.uint8), fd.Deck(NUMBERED).remove("8 8")):
        use(plain)


def test_cards_beyond_the_jokers_go_by_their_codes():
    deck = fd.Deck([60, 61, 1])
    assert deck.values(deck.peek(1))[59:].tolist() == [0, 1, 0] and deck.peek()[0] in deck
    assert fd.Deck(deck, without=deck.peek(1)).cards.tolist() == [61, 1]


def test_numbers_that_are_their_own_codes_are_plain():
    digits = fd.Deck.from_counts(dict.fromkeys("0123456789", 4))
    assert fd.Dealer.from_deck(digits, 2, hands={0: [8, 8]})[0].cards.tolist() == [8, 8]


def hand_of(deck, holding):
    return fd.Dealer.from_deck(deck, 5, hands=[holding])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: PACK.values({"A": 1, "hearts": 2}), "Ah is in two sets, 'A' and 'hearts'"),
        (lambda: PACK.grouped({"a": "A", "b": "As"}, rest="c"), "As is in two sets"),
        (lambda: LIBRARY.grouped({"Land": "Mountain"}), "Sculptor is in no group.*rest="),
        (lambda: LIBRARY.grouped(["Mountain"]), "write groups like"),
        (lambda: LIBRARY.grouped({1: "Mountain"}, rest="Other"), "name"),
        (lambda: LIBRARY.values("Island"), "'Island' is not one of this deck's"),
        (lambda: LIBRARY.values("K"), "'K' is not one of this deck's"),
        (lambda: LIBRARY.values([60]), "#60 is not in the deck"),
        (lambda: LIBRARY.values(NUMBERED.peek()), "another kind of deck"),
        (lambda: hand_of(LIBRARY, NUMBERED.peek()), "another kind of deck"),
        (lambda: fd.Deck().values("jokers"), "'jokers' is not in the deck"),
        (lambda: fd.Deck.short().values("2c"), "2c is not in the deck"),
        (lambda: fd.Deck(fd.Deck.short(), without="5"), "'5' is not in the deck"),
        (lambda: hand_of(fd.Deck.short(), fd.Holding.count("5", 0)), "'5' is not in the deck"),
        (lambda: PACK.values("Mountain"), "'Mountain' is not a card.*or sets"),
        (lambda: PACK.values("2-6"), "'2-6' is not a card"),
        (lambda: PACK.values("??"), "unknown card"),
        (lambda: PACK.values("A K hearts"), "two readings"),
        (lambda: PACK.values("A ♥"), "two readings"),
        (lambda: fd.Deck(jokers=2, without="2 jokers"), "two readings"),
        (lambda: fd.Deck(jokers=2, without="joker"), "one or all"),
        (lambda: fd.Holding.count("2 aces", 1).fits("As"), "two readings"),
        (lambda: fd.Deck(without="4 aces"), "two readings"),
        (lambda: fd.Deck(LIBRARY, without={"Mountain": 2}), "cards must be"),
        (lambda: PACK.values({2: 1, 3: 1, "A": -1}), "a rank or a code"),
        (lambda: PACK.values({"A": "1"}), "must be a number"),
        (lambda: PACK.values({"A": float("nan")}), "must be a number"),
        (lambda: PACK.values({"A": 10**400}), "must be a number"),
        (lambda: PACK.values(range(10**12)), "10,000 items"),
        (lambda: 8 in NUMBERED, "card named '8'"),
        (lambda: NUMBERED.peek(5).count(2), "card named '2'"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(fd.FastdeckError, match=message):
        call()


@given(st.lists(st.sampled_from([*"2AKs,♥.-x ", "10", "of ", "joker", "hearts", "aces"])))
def test_any_text_is_read_or_refused_and_cards_stay_cards(pieces):
    text = "".join(pieces)
    try:
        found = np.flatnonzero(PACK.values(text)).tolist()
        cards = fd.parse_cards(text).tolist()
    except fd.FastdeckError:
        return
    assert "joker" in text or found == sorted(set(cards))
