"""What fastdeck is compared with, and the ratios that it aims for."""

import cpuinfo  # which pytest-benchmark brings

import fastdeck as fd

SHUFFLE, HOLDEM, ONE_DECK = "shuffle 52 cards", "deal hold'em to six", "shuffle one deck a call"
SIX_HANDS, RANGES = "equity trial, AhKh v five random", "equity trial, range v range"
EVERY_HAND = "every hand against every hand, on a "
AUCTIONS = ["15-17 balanced", "25-27 balanced", "37 points", "a strong two"]
AUCTIONS += ["a strong two, overcalled", "Stayman", "four freaks", "passed out"]
STACKED = ("a bridge deal: 25-27 balanced", "deal")
COMBINED = ["1NT without a five-card major", "an opening hand", "a weak two", "seven losers"]
COMBINED += ["four losers and six controls", "a solid minor"]
TWO_SEATS = "a bridge deal: a weak two, and an opening hand"
A_FIT = "a bridge deal: a fit in either major"
WITH_COPIES = "the mean of a statistic of 7 cards from 60, in 15 kinds"
FIRST_DEAL = "the first bridge deal, with its set-up"
ON_BOTH_KERNELS = [SHUFFLE, "shuffle 99 cards", "shuffle six packs", HOLDEM, "score seven cards"]
ON_BOTH_KERNELS += [SIX_HANDS, RANGES, "exact equity, AhAs v KdKc"]
STUDY = "simulate "
STUDIES = {"any_pair": 2.8, "hits_the_flop": 2.3, "keepable": 1.2, "combo": 1.2, "neighbours": 3}
BATCH_READERS = ["points of 13 cards", "floats of 13 cards", "suit lengths of 13 cards"]
BATCH_READERS += [
    "counts of 7 cards",
    "masks of 13 cards",
    "losers of 13 cards",
    "fits of 13 cards",
]
BATCH_READERS += ["ranks of 7 cards", "the suit index of 7 cards"]
SIX_SCORES = "score a six-seat showdown"
SHOWDOWN_LOOP = "a Python loop: shuffle, draw two hands and a board, and see who wins"
CATEGORY_LOOP = "a Python loop: shuffle, draw seven, and name the kind of hand"
YARDSTICK = ("one call: draw seven cards", "random.sample")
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
ON_A_CLUSTER = "processor time of a study: "
A_LIST = ["text", "ints", "Hands", "a column of text"]
# The targets are set for AVX2, so that kernel has the rows that are named just "fastdeck".
HEADLINE = "avx2" if "avx2" in fd.kernels() else fd.kernels()[0]
BEST = "fastdeck" if fd.kernels()[0] == HEADLINE else f"fastdeck, {fd.kernels()[0]}"
ON_INTEL = "Intel" in cpuinfo.get_cpu_info().get("vendor_id_raw", "")
# The work, our row, the peer's row (with its work, if that is another), and the least ratio.
TARGETS = [
    *(
        (ON_A_CLUSTER + name, "fastdeck, on Dask", "fastdeck", 1 / 1.2)
        for name in ("showdowns", "temporaries")
    ),
    (SHOWDOWN_LOOP, "fastdeck", "pkrbot", 1.5),
    (CATEGORY_LOOP, "fastdeck", "pkrbot", 2.5),
    *((f"one call: {name}", "fastdeck", YARDSTICK, least) for name, least in ONE_HAND.items()),
    *(
        (f"score a list of hands as {form}", "fastdeck", "fastdeck, a call for each", 1.5)
        for form in A_LIST
    ),
    ("a board of a PBN file", "fastdeck, load", "fastdeck, save", 0.3),
    *((STUDY + name, "fastdeck", "scalar C", least) for name, least in STUDIES.items()),
    *((STUDY + name, "fastdeck, with tally", "scalar C", 1.7) for name in ("keepable", "combo")),
    (STUDY + "any_pair", "fastdeck, two threads", "fastdeck", 1.6),
    (STUDY + "neighbours", "fastdeck, in batches of 4,096", "scalar C", 1),
    ("deal hold'em to six, in columns", "fastdeck, through simulate", "fastdeck, by batches", 0.9),
    ("deal 17 cards", "fastdeck, in columns", "scalar C", 4.2),
    ("a batch: score seven cards", "fastdeck, from columns", "fastdeck, from rows", 1.2),
    *(
        (f"a batch: {work}", "fastdeck, from columns", "fastdeck, from rows", 1)
        for work in BATCH_READERS
    ),
    (SHUFFLE, BEST, "scalar C", 2.6),
    ("deal 17 cards", BEST, "scalar C", 4),
    ("a deal of a long study", "fastdeck, with a checkpoint", "fastdeck", 0.98),
    (SIX_SCORES, "fastdeck, in columns", ("score seven cards", "fastdeck"), 1 / 4),
    ("shuffle six packs", BEST, "scalar C", 1.2),
    (SIX_SCORES, "fastdeck", ("score seven cards", "fastdeck"), 1 / 4),
    (SIX_SCORES, "fastdeck, portable", ("score seven cards", "fastdeck, portable"), 1 / 5),
    (SIX_HANDS, "fastdeck, portable", "pokerfast", 1),
    (RANGES, "fastdeck, portable", "pokerfast", 1),
    *(
        (f"every hand of {seats}, before the flop", "fastdeck", "fastdeck, by another route", 1 / 2)
        for seats in ("random v Th7c", "AhKh v QQ+")
    ),
    ("one call: a bridge deal as PBN", "fastdeck", "plain Python", 20),
    ("start Python and import", "fastdeck", "NumPy", 1 / 1.25),
    ("start Python and shuffle", "fastdeck", "NumPy", 1 / 1.25),
    (HOLDEM, "fastdeck", "Numba Fisher-Yates", 3.5),
    ("shuffle six packs", "fastdeck", "NumPy", 20),
    ("shuffle 99 cards", "fastdeck", "NumPy", 25),
    ("seven cards of 99", "fastdeck", ("seven cards of 60", "fastdeck"), 0.5),
    ("seven cards of 312", "fastdeck", ("seven cards of 60", "fastdeck"), 0.5),
    (SHUFFLE, "fastdeck, portable", "Numba Fisher-Yates", 1),
    (HOLDEM, "fastdeck, portable", "Numba Fisher-Yates", 1),
    ("score seven cards", "fastdeck, portable", "pkrbot", 15),
    ("equity trial, AhAs v KdKc", "fastdeck, portable", "pokerfast", 1),
    ("redeal 17 places, about half known", "fastdeck, from two packs", "fastdeck", 0.25),
    (ONE_DECK, "fastdeck", "NumPy, int64", 10),
    (SHUFFLE, "fastdeck, two threads", "fastdeck", 1.7),
    ("batch of 4", "fastdeck", "NumPy", 1),
    (HOLDEM, "fastdeck, known and dead cards", "fastdeck", 0.8),
    (HOLDEM, "fastdeck, through simulate", "fastdeck", 0.8),
    ("try a bridge deal against a condition", "fastdeck", "dealer", 10),
    ("a bridge deal: 15-17 balanced", "fastdeck", "dealer", 40),
    *[(f"a bridge deal: {name}", "fastdeck", "dealer", 15) for name in COMBINED],
    (TWO_SEATS, "fastdeck", "dealer", 100),
    (A_FIT, "fastdeck", "dealer", 18),
    ("fits of a weak two", "fastdeck", (SHUFFLE, "fastdeck"), 1),
    ("losers of a hand", "fastdeck", (SHUFFLE, "fastdeck"), 1),
    (STACKED[0], "fastdeck", "deal", 2),
    *[(f"a bridge deal: {name}", "fastdeck", STACKED, 1) for name in AUCTIONS[2:]],
    *[(FIRST_DEAL, f"fastdeck, {name}", (SHUFFLE, "NumPy"), 1 / 3e6) for name in AUCTIONS],
    ("a world of hearts, 100 a position", "fastdeck", "Numba", 3),
    ("one call: one world of hearts", "fastdeck", "random.shuffle of 52", 1),
    ("redeal 17 places, about half known", "fastdeck", "NumPy", 30),
    ("step 4,096 shoes, reshuffles included", "fastdeck", "NumPy", 3),
    ("score seven cards", "fastdeck", "pkrbot", 55),
    ("equity trial, AhAs v KdKc", "fastdeck", "pokerfast", 8),
    (SIX_HANDS, "fastdeck", "pokerfast", 5),
    (RANGES, "fastdeck", "pokerfast", 4),
    ("exact equity, AhAs v KdKc", "fastdeck", "pokerfast", 1.5),
    ("exact equity, range v range", "fastdeck", "pokerfast", 1.5),
    ("equity trial, Omaha", "fastdeck", "poker-equity", 25),
    ("equity trial, Omaha, AAxx v KKxx", "fastdeck", "poker-equity", 10),
    ("equity trial, Omaha hi-lo", "fastdeck", "poker-equity", 15),
    *(
        (f"equity trial, {game}", "fastdeck", "poker-equity", 20)
        for game in ("stud hi-lo", "razz", "deuce-to-seven", "badugi")
    ),
    (EVERY_HAND + "flop", "fastdeck", "xiapl", 80),
    (EVERY_HAND + "turn", "fastdeck", "xiapl", 50),
    (EVERY_HAND + "river", "fastdeck", "xiapl", 40),
    ("about 200 hands against 300, on a flop", "fastdeck", "xiapl", 8),
    ("about 200 hands against 300, on a flop", "fastdeck, the total", "pokerfast", 15),
    (
        "every hand against any, before the flop",
        "fastdeck",
        (EVERY_HAND + "flop", "fastdeck"),
        0.001,
    ),
    ("different heads-up flops, exact", "fastdeck", "xiapl", 8),
    ("different rivers against any hand, exact", "fastdeck", "eval7", 20),
    (
        "equity trial, 1,000 in each of 10,000 positions",
        "fastdeck",
        ("equity trial, AhAs v KdKc", "fastdeck"),
        0.5,
    ),
    ("one call: score seven cards", "fastdeck, an array", "phevaluator", 4),
    ("one call: score seven cards", "fastdeck, a list", "phevaluator", 4),
    ("one call: score seven cards as text", "fastdeck", "phevaluator", 1),
    ("one call: exact equity of a heads-up flop", "fastdeck", "xiapl", 1),
    ("one call: 1,000 trials against a range", "fastdeck", "eval7", 2),
    ("one call: a table through four stages", "fastdeck", (SHUFFLE, "random.shuffle"), 2),
    ("one call: a deal", "fastdeck, deal(1)", (ONE_DECK, "NumPy, int64"), 1),
    ("one call: a deal", "fastdeck, by number", (ONE_DECK, "NumPy, int64"), 1),
    ("one call: shuffle and draw 17", "fastdeck", "random.sample", 8),
    (
        "a seat's share, six-handed",
        "fastdeck, through simulate",
        "fastdeck, by equity",
        0.8,
    ),
    ("list a five-card hand", "fastdeck", "itertools", 100),
    # Checking the order of the cards takes up to three fifths of an exact job.
    ("score and count a seven-card hand", "fastdeck", "fastdeck, sampled", 0.4),
    (WITH_COPIES, "fastdeck", "fastdeck, a million sampled", 0.8),
    (WITH_COPIES, "fastdeck", "icepool", 200),
    ("reshuffle a pile of 52", "fastdeck", "NumPy", 20),
    ("reshuffle a pile of 10 to 52", "fastdeck", "NumPy argsort", 25),
    ("reshuffle a pile of 10 to 52", "fastdeck", "Numba Fisher-Yates", 1.5),
    ("one pile of 26 in Numba", "fastdeck", "np.random.shuffle", 3),
    ("SuitIndex(2, 5).number", "fastdeck", ("score seven cards", "fastdeck"), 1 / 8),
    ("SuitIndex(2, 5).cards", "fastdeck", ("score seven cards", "fastdeck"), 1 / 20),
    ("score seven cards, deuces wild", "fastdeck", ("score seven cards", "fastdeck"), 1 / 5),
    ("points of a bridge seat", "fastdeck", (SHUFFLE, "fastdeck"), 3),
    ("suit lengths of a bridge seat", "fastdeck", (SHUFFLE, "fastdeck"), 3),
    ("counts of seven cards", "fastdeck", "NumPy", 2),
    ("histogram of 38 bins", "fastdeck", "a bincount loop", 1),
    ("histogram of 1,444 bins", "fastdeck", "a bincount loop", 1),
    ("score seven cards", "fastdeck, a hand at a time in Numba", "fastdeck", 0.25),
    *((work, "fastdeck, avx512", "fastdeck", 0.9) for work in ON_BOTH_KERNELS),
    # The target is for Intel's processors, which run 512 bits at once.
    *(
        (work, "fastdeck, avx512bw", "fastdeck", 1.6 if ON_INTEL else 0.9)
        for work in (SHUFFLE, "deal 17 cards", "equity trial, AhAs v KdKc")
    ),
]
# These have no target, but their ratios are published too.
OTHERS = [
    *((STUDY + name, BEST, "scalar C", 0) for name in STUDIES if BEST != "fastdeck"),
    (STUDY + "any_pair", "fastdeck, with ranks", "scalar C", 0),
    (SHUFFLE, BEST, "NumPy", 0),
    (HOLDEM, BEST, (SHUFFLE, "NumPy"), 0),
    ("batch of 1", "fastdeck", "NumPy", 0),
    *(
        (work, ours, "scalar C", 0)
        for work in (SHUFFLE, "deal 17 cards", "shuffle six packs")
        for ours in {"fastdeck", "fastdeck, portable"} - {BEST}
    ),
]
# The rows that the benchmarks' page leads with: the work, our row, and the peer.
MAIN = [
    (SHOWDOWN_LOOP, "fastdeck", "pkrbot"),
    (CATEGORY_LOOP, "fastdeck", "pkrbot"),
    *((STUDY + name, BEST, "scalar C") for name in STUDIES),
    (SHUFFLE, BEST, "NumPy"),
    (SHUFFLE, BEST, "scalar C"),
    (HOLDEM, "fastdeck", "Numba Fisher-Yates"),
    ("reshuffle a pile of 52", "fastdeck", "NumPy"),
    ("one call: shuffle and draw 17", "fastdeck", "random.sample"),
    ("score seven cards", "fastdeck", "pkrbot"),
    ("equity trial, AhAs v KdKc", "fastdeck", "pokerfast"),
    (RANGES, "fastdeck", "pokerfast"),
    ("a bridge deal: 15-17 balanced", "fastdeck", "dealer"),
    (TWO_SEATS, "fastdeck", "dealer"),
    ("a world of hearts, 100 a position", "fastdeck", "Numba"),
    (WITH_COPIES, "fastdeck", "icepool"),
]
# The page's further rows, by their work. Each has its best peer, if it has one.
LOOKED_UP = ["deal 17 cards", "seven cards of 60", "shuffle 99 cards", "shuffle six packs"]
LOOKED_UP += ["redeal 17 places, about half known", "step 4,096 shoes, reshuffles included"]
LOOKED_UP += [SIX_SCORES, SIX_HANDS, "equity trial, Omaha", "exact equity, AhAs v KdKc"]
LOOKED_UP += ["exact equity, range v range", EVERY_HAND + "flop", "different heads-up flops, exact"]
LOOKED_UP += ["all-ins of top20% v top15% before the flop, exact", "a bridge deal: 37 points"]
LOOKED_UP += ["points of a bridge seat", "score and count a seven-card hand"]
LOOKED_UP += ["SuitIndex(2, 5).number", ONE_DECK, "one call: score seven cards as text"]
ARTICLES = [
    f"{name}, {language}"
    for language in ("compiled", "Python")
    for name in ("top to random", "nearest free slot")
]
ARTICLES += ["Numba Fisher-Yates", "random.shuffle"]


def comparisons():
    """Our row and the peer's, each as (work, who), and the least ratio."""
    for work, ours, peer, least in TARGETS + OTHERS:
        yield (work, ours), peer if isinstance(peer, tuple) else (work, peer), least
