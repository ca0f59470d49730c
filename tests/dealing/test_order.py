"""Cards in columns are the cards in rows, and whatever reads them gives the same answers."""

import pickle
import tracemalloc

import numpy as np
import pytest

import fastdeck as fd

LIBRARY = fd.Deck.from_counts({"Land": 24, "Bolt": 4, "Other": 32})
SIZES = [1, 3, 31, 64, 97, 2113]
DEALERS = {
    "holdem": lambda: fd.Dealer("holdem", 6, rng=1),
    "known": lambda: fd.Dealer("holdem", 3, hands={1: "AsKs"}, board="2c ?? 9d", rng=1),
    "ranges": lambda: fd.Dealer("holdem", 3, hands={0: "QQ+", 2: "AK"}, rng=1),
    "holding": lambda: fd.Dealer("bridge", hands={"N": fd.Holding(points="15-17")}, rng=1),
    "library": lambda: fd.Dealer.from_deck(LIBRARY, 7, rng=1),
    "one card": lambda: fd.Dealer.from_deck(LIBRARY, 1, rng=1),
    "shoe": lambda: fd.Dealer.from_deck(fd.Deck(packs=8), 45, 2, rng=1),
    "held shoe": lambda: fd.Dealer.from_deck(
        fd.Deck(packs=6), 3, 2, hands={0: fd.Holding.count("As", 1)}, rng=1
    ),
}


def assert_columns(found, wanted):
    assert found.flags.f_contiguous and found.dtype == wanted.dtype
    assert np.array_equal(found, wanted)


@pytest.mark.parametrize("name", DEALERS)
def test_every_kind_of_dealer(kernel, name):
    rows, columns = DEALERS[name](), DEALERS[name]()
    for n in SIZES:
        wanted, found = rows.deal(n), columns.deal(n, order="F")
        assert wanted.cards.flags.c_contiguous
        assert_columns(found.cards, wanted.cards)
    assert_columns(found.another(0).cards, wanted.another(0).cards)
    for index in (wanted.numbers % 3 == 0, [5, -1, 5]):
        assert_columns(found[index].cards, wanted[index].cards)
        assert_columns(found[index].another(2).cards, wanted[index].another(2).cards)
        assert_columns(
            found[9:][::-1][[5, -1, 5]].cards.copy("F"), wanted[9:][::-1][[5, -1, 5]].cards
        )
    assert np.array_equal(found[7].cards, wanted[7].cards)
    assert_columns(pickle.loads(pickle.dumps(found)).cards, wanted.cards)
    out = np.empty_like(found.cards)
    columns.fill(out, found.numbers[0], threads=2)
    assert_columns(out, wanted.cards)


def test_bulk_functions(kernel):
    for n in [0, *SIZES]:
        assert_columns(fd.shuffled(n, rng=2, order="F"), fd.shuffled(n, rng=2))
        out = np.empty((n, 9), np.uint8, "F")
        assert fd.deal(n, 9, rng=2, start=65_500, threads=2, out=out) is out
        assert_columns(out, fd.deal(n, 9, rng=2, start=65_500))
    with pytest.raises(ValueError, match="order must be"):
        fd.deal(5, 5, order="columns")


def test_a_condition_gets_the_order_of_its_call():
    def where(deals):
        assert deals.cards.flags[order]
        return deals.cards[:, 0] < 9

    found = {}
    for order in "CF":
        found[order] = [*DEALERS["holdem"]().batches(700, 300, where=where, order=order)]
    for columns, rows in zip(found["F"], found["C"], strict=True):
        assert_columns(columns.cards, rows.cards)


def test_every_deal():
    dealer = fd.Dealer.from_deck(range(20), [2, 1])
    for columns, rows in zip(
        dealer.every_deal(999, order="F"), dealer.every_deal(999), strict=True
    ):
        assert_columns(columns.cards, rows.cards)
        assert np.array_equal(columns.ways, rows.ways)


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize("run", [fd.simulate, fd.histogram])
def test_a_statistic_gets_columns_unless_it_asks_for_rows(run, exact):
    def answer(wanted, **options):
        def lands(deals):
            assert deals.cards.flags[wanted]
            return (deals.cards == 0).sum(axis=1)

        size = {"exact": True} if exact else {"n": 70_001}
        size |= {"bins": 8} if run is fd.histogram else {}
        where = lambda deals: lands(deals) > 1  # noqa: E731
        return run(lands, DEALERS["library"](), where=where, **size, **options).to_dict()

    assert answer("F") == answer("C", order="C")


WEIGHTS = np.random.default_rng(1).normal(size=52)
NOTRUMP = fd.Holding(points="10-17", shape="balanced") | fd.Holding(losers="0-6")
READERS = {
    "evaluate": (7, fd.evaluate),
    "evaluate five": (5, lambda cards: fd.evaluate(cards, "razz")),
    "wild": (6, lambda cards: fd.evaluate(cards, wild="2")),
    "category": (7, lambda cards: fd.category(fd.evaluate(cards))),
    "points": (13, lambda cards: fd.tally(cards, fd.HCP)),
    "large values": (13, lambda cards: fd.tally(cards, 1000 * fd.HCP)),
    "floats": (11, lambda cards: fd.tally(cards, WEIGHTS)),
    "suit_lengths": (13, fd.suit_lengths),
    "long suits": (17, fd.suit_lengths),
    "counts": (13, fd.counts),
    "one-hot": (5, lambda cards: fd.counts(cards, dtype=np.float32)),
    "booleans": (5, lambda cards: fd.counts(cards, dtype=bool)),
    "masks": (13, fd.masks),
    "losers": (13, fd.losers),
    "fits": (13, NOTRUMP.fits),
    "suit index": (5, lambda cards: fd.SuitIndex(2, 3).number(cards)),
    "ranks": (7, fd.ranks),
    "suits": (7, fd.suits),
    "redeal": (9, lambda cards: fd.redeal(np.where(cards % 3, cards, np.uint8(255)), rng=1)),
    "reshuffle": (9, lambda cards: fd.reshuffle(cards, rng=1)),
}


@pytest.mark.every_case
@pytest.mark.parametrize("name", READERS)
def test_readers_take_columns_and_their_slices(kernel, name):
    size, read = READERS[name]
    for n in SIZES:
        deals = fd.Dealer.from_deck(range(52), size, 3, rng=n).deal(n, order="F")
        whole, seat = np.asfortranarray(deals.hands), deals.hand(2)
        for cards in (whole, deals.hands, seat, seat.astype(np.int64, "F")):
            found = read(cards)
            assert np.array_equal(found, read(np.ascontiguousarray(cards)))
            assert n == 1 or found.strides[0] == found.itemsize
        for cards in (seat[1:], seat[::2], seat[::-1], seat[:, ::-1], deals.cards[:, ::3]):
            assert np.array_equal(read(cards), read(cards.copy()))


@pytest.mark.parametrize("name", ["evaluate", "points", "floats", "counts", "masks", "fits"])
def test_a_bad_card_in_columns_is_named_with_its_row(kernel, name):
    size, read = READERS[name]
    hands = fd.Dealer.from_deck(range(52), size, 2, rng=1).deal(3000, order="F").hands
    hands[2500, 1, 4] = 99
    with pytest.raises(ValueError, match=r"row \(2500, 1\)"):
        read(hands)


def test_a_repeated_card_in_columns_is_refused():
    cards = fd.deal(3000, 13, rng=1, order="F")
    cards[7, 3] = fd.UNKNOWN
    assert np.array_equal(fd.masks(cards), fd.masks(cards.copy("C")))
    cards[2900, 12] = cards[2900, 0]
    with pytest.raises(ValueError, match="row 2900 is there twice"):
        fd.masks(cards)


@pytest.mark.every_case
@pytest.mark.parametrize("game", ["holdem", "omaha_hilo", "stud", "wild"])
def test_showdowns(kernel, game):
    options = {"wild": "2"} if game == "wild" else {"game": game}
    for n in SIZES:
        deals = fd.Dealer(options.get("game", "holdem"), 3, rng=n).deal(n, order="F")
        for folded in (None, [False, True, False]):
            options |= {"folded": folded, "stakes": [1, 2, 3]}
            wanted = fd.showdown(deals.hands.copy(), deals.board.copy(), **options)
            for board in (deals.board, deals.board.copy()):
                found = fd.showdown(deals.hands, board, **options)
                for name in ("scores", "low_scores", "categories", "winners", "shares", "winnings"):
                    assert_columns(getattr(found, name), getattr(wanted, name))


def test_columns_are_not_copied_whole():
    hands = fd.Dealer("stud", 4, rng=1).deal(400_000, order="F").hands
    for read in (fd.evaluate, fd.Holding(points="5+").fits):
        read(hands[:99])
        tracemalloc.start()
        read(hands)
        assert tracemalloc.get_traced_memory()[1] < hands.size / 2
        tracemalloc.stop()


@pytest.mark.parametrize("suffix", ["npy", "csv", "pbn"])
def test_files_are_written_in_rows(tmp_path, suffix):
    for order in "CF":
        DEALERS["holding"]().deal(70, order=order).save(tmp_path / f"{order}.{suffix}")
    assert (tmp_path / f"C.{suffix}").read_bytes() == (tmp_path / f"F.{suffix}").read_bytes()


def test_each_row_may_have_its_own_shuffle_number(kernel):
    deals = DEALERS["holdem"]().deal(300)
    piles = fd.deal(300, 20, rng=3)
    for k in (np.arange(300) % 7, np.arange(300) // 50, np.full(300, 2**32 - 1)):
        wanted = [deals[row].reshuffle(piles[row], k[row]) for row in range(300)]
        assert np.array_equal(deals.reshuffle(piles, k), wanted)
        assert np.array_equal(deals[::-3].reshuffle(piles[::-3], k[::-3]), wanted[::-3])
    for k, message in (([1, 2], "shape"), (np.arange(300) - 1, "k of row 0"), ([0.5] * 300, "int")):
        with pytest.raises(fd.FastdeckError, match=message):
            deals.reshuffle(piles, k)
