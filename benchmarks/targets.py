"""The table of races: what fastdeck is compared with, and the ratios that it aims for."""

from typing import NamedTuple

import cpuinfo  # which pytest-benchmark brings
import works
from works import CATEGORY_LOOP, HOLDEM, ONE_DECK, SEVEN_CARDS, SHOWDOWN_LOOP, SHUFFLE, STUDY

import fastdeck as fd


class Row(NamedTuple):
    """One timed row: a piece of work, and who did it."""

    work: str
    who: str


class Race(NamedTuple):
    """Our row against a peer's. A peer that is timed on other work is given as a Row."""

    work: str
    peer: str | Row
    least: float = 0  # the target, if there is one
    ours: str = "fastdeck"

    @property
    def rows(self):
        """Our row and the peer's."""
        peer = self.peer if isinstance(self.peer, Row) else Row(self.work, self.peer)
        return Row(self.work, self.ours), peer


def on(kernel):
    """Name our row on a kernel. Plain "fastdeck" is the kernel that this machine's users get."""
    return "fastdeck" if kernel == fd.kernels()[0] else f"fastdeck, {kernel}"


AVX2 = on("avx2")  # most processors have no more, so targets for bulk work are set for it
PORTABLE = on("portable")
PERMUTED = "NumPy's `permuted`"
SORTED_KEYS = "NumPy, sorting keys"
SCALAR_C = "scalar C"
COUNTING_C = "scalar C that deals no cards"
BEST_NUMBA = "Numba, eight draws a word"
OUR_SHUFFLE = Row(SHUFFLE, AVX2)
OUR_SCORE = Row(SEVEN_CARDS, AVX2)
# Only Intel's processors run 512 bits at once.
WIDTH_GAIN = 1.6 if "Intel" in cpuinfo.get_cpu_info().get("vendor_id_raw", "") else 0.9

RACES = [
    # Shuffling
    Race(SHUFFLE, PERMUTED),
    Race(SHUFFLE, SORTED_KEYS, 2),
    Race(SHUFFLE, SCALAR_C, 2.6),
    Race(SHUFFLE, "Numba Fisher-Yates", 1, PORTABLE),
    Race(SHUFFLE, "fastdeck", 1.7, "fastdeck, two threads"),
    Race("shuffle 99 cards", PERMUTED, 25, AVX2),
    Race("shuffle 99 cards", SORTED_KEYS, 2),
    Race("shuffle six packs", PERMUTED, 20, AVX2),
    Race("shuffle six packs", SORTED_KEYS, 2),
    Race("shuffle six packs", SCALAR_C, 1.2),
    Race("batch of 1", PERMUTED),
    Race("batch of 4", PERMUTED, 1),
    Race("reshuffle a pile of 52", PERMUTED),
    Race("reshuffle a pile of 52", PERMUTED, 20, AVX2),
    Race("reshuffle a pile of 52", SORTED_KEYS, 2),
    Race("reshuffle a pile of 10 to 52", "NumPy argsort", 25, AVX2),
    Race("reshuffle a pile of 10 to 52", "Numba Fisher-Yates", 1.5, AVX2),
    Race("one pile of 26 in Numba", "np.random.shuffle", 3),
    Race(works.SHOES, PERMUTED, 3),
    Race(works.SHOES, SORTED_KEYS, 2),
    # Dealing
    Race("deal 17 cards", SCALAR_C, 4),
    Race("deal 17 cards", SCALAR_C, 4.2, "fastdeck, in columns"),
    Race("seven cards of 99", Row("seven cards of 60", "fastdeck"), 0.5),
    Race("seven cards of 312", Row("seven cards of 60", "fastdeck"), 0.5),
    Race(HOLDEM, BEST_NUMBA),
    Race(HOLDEM, BEST_NUMBA, 3.5, AVX2),
    Race(HOLDEM, BEST_NUMBA, 1, PORTABLE),
    Race(HOLDEM, "fastdeck", 0.8, "fastdeck, known and dead cards"),
    Race(works.REDEAL, "NumPy"),
    Race(works.REDEAL, "NumPy", 30, AVX2),
    Race(works.REDEAL, "fastdeck", 0.25, "fastdeck, from two packs"),
    Race(works.HEARTS, "Numba", 3),
    # Bridge
    Race("try a bridge deal against a condition", "dealer", 10),
    Race(works.BRIDGE + "15-17 balanced", "dealer", 40),
    *(Race(works.BRIDGE + name, "dealer", 15) for name in works.COMBINED),
    Race(works.A_FIT, "dealer", 18),
    Race(works.TWO_SEATS, "dealer", 100),
    Race(works.TWO_SEATS, "deal", 2),
    Race(works.FIRST_THOUSAND, "deal", 2),
    Race(works.BRIDGE + "25-27 balanced", "deal", 2),
    *(
        Race(works.BRIDGE + name, Row(works.BRIDGE + "25-27 balanced", "deal"), 1)
        for name in works.RARE_AUCTIONS
    ),
    *(
        Race(works.FIRST_DEAL, Row(SHUFFLE, PERMUTED), 1 / 3e6, f"fastdeck, {name}")
        for name in ["15-17 balanced", "25-27 balanced", *works.RARE_AUCTIONS]
    ),
    Race("fits of a weak two", OUR_SHUFFLE, 1, AVX2),
    Race("losers of a hand", OUR_SHUFFLE, 1, AVX2),
    Race("points of a bridge seat", OUR_SHUFFLE, 3, AVX2),
    Race("suit lengths of a bridge seat", OUR_SHUFFLE, 3, AVX2),
    # Scoring
    Race(SEVEN_CARDS, SCALAR_C, 2),
    Race(SEVEN_CARDS, "pokerfast", 2),
    Race(SEVEN_CARDS, "pkrbot, a call for each hand"),
    Race(SEVEN_CARDS, "pkrbot, a call for each hand", 55, AVX2),
    Race(SEVEN_CARDS, "pkrbot, a call for each hand", 15, PORTABLE),
    Race(SEVEN_CARDS, AVX2, 0.25, "fastdeck, a hand at a time in Numba"),
    Race(works.SIX_SCORES, SCALAR_C, 2),
    Race(works.SIX_SCORES, SCALAR_C, 2, "fastdeck, in columns"),
    Race(works.SIX_SCORES, OUR_SCORE, 1 / 4, AVX2),
    Race(works.SIX_SCORES, Row(SEVEN_CARDS, "fastdeck"), 1 / 4, "fastdeck, in columns"),
    Race(works.SIX_SCORES, Row(SEVEN_CARDS, PORTABLE), 1 / 5, PORTABLE),
    Race("score seven cards, deuces wild", OUR_SCORE, 1 / 5),
    Race("SuitIndex(2, 5).number", OUR_SCORE, 1 / 8),
    Race("SuitIndex(2, 5).cards", OUR_SCORE, 1 / 20),
    Race("counts of seven cards", "NumPy", 2),
    *(
        Race(f"a batch: {work}", "fastdeck, from rows", least, "fastdeck, from columns")
        for work, least in works.BATCH_READERS.items()
    ),
    # Equity
    *(
        Race(work, "pokerfast", least, ours)
        for work, goal in ((works.HEADS_UP, 8), (works.SIX_HANDS, 5), (works.RANGES, 4))
        for ours, least in ({"fastdeck": 0} | {AVX2: goal, PORTABLE: 1}).items()
    ),
    Race("exact equity, AhAs v KdKc", "pokerfast"),
    Race("exact equity, AhAs v KdKc", "pokerfast", 1.5, AVX2),
    Race("exact equity, range v range", "pokerfast"),
    Race("exact equity, range v range", "pokerfast", 1.5, AVX2),
    Race("equity trial, Omaha", "poker-equity"),
    Race("equity trial, Omaha", "poker-equity", 25, AVX2),
    Race("equity trial, Omaha, AAxx v KKxx", "poker-equity", 10, AVX2),
    Race("equity trial, Omaha hi-lo", "poker-equity", 15, AVX2),
    *(
        Race(f"equity trial, {game}", "poker-equity", 20, AVX2)
        for game in ("stud hi-lo", "razz", "deuce-to-seven", "badugi")
    ),
    Race(works.EVERY_HAND + "flop", "xiapl", 80),
    Race(works.EVERY_HAND + "turn", "xiapl", 50),
    Race(works.EVERY_HAND + "river", "xiapl", 40),
    Race("about 200 hands against 300, on a flop", "xiapl", 8),
    Race("about 200 hands against 300, on a flop", "pokerfast", 15, "fastdeck, the total"),
    Race(
        "every hand against any, before the flop", Row(works.EVERY_HAND + "flop", "fastdeck"), 1e-3
    ),
    Race("every hand of random v Th7c, before the flop", "fastdeck, by another route", 0.5),
    Race("every hand of AhKh v QQ+, before the flop", "fastdeck, by another route", 0.5),
    Race("different heads-up flops, exact", "xiapl", 8),
    Race("different rivers against any hand, exact", "eval7", 20),
    Race("equity trial, 1,000 in each of 10,000 positions", Row(works.HEADS_UP, "fastdeck"), 0.5),
    # Studies
    *(
        Race(STUDY + name, SCALAR_C, least, ours)
        for name, goal in works.STUDIES.items()
        for ours, least in ({"fastdeck": 0} | {AVX2: goal}).items()
    ),
    Race(STUDY + "keepable", COUNTING_C),
    Race(STUDY + "hits_the_flop", COUNTING_C),
    Race(STUDY + "keepable", SCALAR_C, 1.7, "fastdeck, with tally"),
    Race(STUDY + "combo", SCALAR_C, 1.7, "fastdeck, with tally"),
    Race(STUDY + "any_pair", "fastdeck", 1.6, "fastdeck, two threads"),
    Race(STUDY + "neighbours", "fastdeck", 0.7, "fastdeck, in batches of 4,096"),
    Race(HOLDEM + ", in columns", "fastdeck, by batches", 0.9, "fastdeck, through simulate"),
    Race("a seat's share, six-handed", "fastdeck, by equity", 0.8, "fastdeck, through simulate"),
    Race("a heads-up share by starting hand", "fastdeck, without by=", 0.7),
    Race("a heads-up share by starting hand", "a bincount loop", 1.3),
    Race("Range.fits", "a NumPy table", 1.5),
    Race("starting_hands", "a NumPy table", 1.5),
    Race("histogram of 38 bins", "a bincount loop", 1),
    Race("histogram of 1,444 bins", "a bincount loop", 1),
    Race("a deal of a long study", "fastdeck", 0.98, "fastdeck, with a checkpoint"),
    Race(works.ON_A_CLUSTER + "showdowns", "fastdeck", 1 / 1.2, "fastdeck, on Dask"),
    Race(works.ON_A_CLUSTER + "temporaries", "fastdeck", 1 / 1.2, "fastdeck, on Dask"),
    # Exact answers. Checking the order of the cards takes up to three fifths of such a job.
    Race("list a five-card hand", "itertools", 100),
    Race("score and count a seven-card hand", "fastdeck, sampled", 0.4),
    Race(works.WITH_COPIES, "fastdeck, a million sampled", 0.8),
    Race(works.WITH_COPIES, "icepool", 1),
    # Plain Python
    Race(SHOWDOWN_LOOP, "pkrbot", 1.5),
    Race(CATEGORY_LOOP, "pkrbot", 2.5),
    Race(ONE_DECK, "NumPy, int64", 10),
    Race("one call: shuffle and draw 17", "random.sample", 8),
    Race("one call: shuffle and draw 17", "NumPy", 2),
    Race("one call: a deal", Row(ONE_DECK, "NumPy, int64"), 1, "fastdeck, deal(1)"),
    Race("one call: a deal", Row(ONE_DECK, "NumPy, int64"), 1, "fastdeck, by number"),
    Race("one call: a table through four stages", Row(SHUFFLE, "random.shuffle"), 2),
    Race("one call: score seven cards", "phevaluator", 4, "fastdeck, a list"),
    Race("one call: score seven cards", "phevaluator", 4, "fastdeck, an array"),
    Race("one call: score seven cards as text", "phevaluator", 1),
    Race("one call: exact equity of a heads-up flop", "xiapl", 1),
    Race("one call: 1,000 trials against a range", "eval7", 2),
    Race("one call: one world of hearts", "random.shuffle of 52", 1),
    Race("one call: a bridge deal as PBN", "plain Python", 20),
    *(
        Race(f"one call: {name}", Row(*works.YARDSTICK), least)
        for name, least in works.ONE_HAND.items()
    ),
    *(
        Race(f"score a list of hands as {form}", "fastdeck, a call for each", 1.5)
        for form in works.A_LIST
    ),
    # Files, and starting up
    Race("a board of a PBN file", "fastdeck, save", 0.3, "fastdeck, load"),
    Race("start Python and import", "NumPy", 1 / 1.25),
    Race("start Python and shuffle", "NumPy", 1 / 1.25),
    # A wider kernel must be worth choosing.
    *(Race(work, AVX2, 0.9, on("avx512")) for work in works.ON_EVERY_KERNEL),
    *(
        Race(work, AVX2, WIDTH_GAIN, on("avx512bw"))
        for work in (SHUFFLE, "deal 17 cards", works.HEADS_UP)
    ),
]
