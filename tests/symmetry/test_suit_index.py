import itertools
import json
import math
import pickle
import tracemalloc

import numpy as np
import pytest
from reference import suit_index as reference
from stored.first_release import FIXTURES

import fastdeck as fd

CLASSES = {
    (2,): 169,
    (3,): 1755,
    (4,): 16_432,
    (2, 3): 1_286_792,
    (2, 4): 13_960_050,
    (2, 5): 123_156_254,
    (2, 3, 1): 55_190_538,
    (2, 3, 1, 1): 2_428_287_420,
    (4, 3): 204_461_673,
    (13,): 26_607_292_908,
}
LARGE = [(13, 9), (26, 2, 1), (1, 50), (52,), (5, 5, 5), (1,) * 8, (28, 4)]


def game_of(ranks):
    cards = [4 * rank + suit for rank in ranks for suit in range(4)]
    return fd.Game("small", [fd.Round("deal", hand=1)], deck=cards)


def test_known_counts():
    assert {rounds: len(fd.SuitIndex(*rounds)) for rounds in CLASSES} == CLASSES
    assert [fd.SuitIndex(size, game="shortdeck").size for size in (2, 3)] == [81, 573]


@pytest.mark.parametrize(
    ("rounds", "ranks"),
    [((3,), range(13)), ((2, 2, 1), (1, 8, 12)), ((4, 4), (0, 5, 6)), ((1,) * 4, (3, 4))],
)
def test_against_the_24_renamings(rounds, ranks):
    game = game_of(ranks)
    index, deck = fd.SuitIndex(*rounds, game=game), [4 * r + s for r in ranks for s in range(4)]
    deals = np.vstack([batch.cards for batch in fd.Dealer.from_deck(deck, rounds).every_deal()])
    rounds_of = np.repeat(np.arange(len(rounds)) * 64, rounds)
    least = np.min(
        [
            np.sort(deals // 4 * 4 + np.take(names, deals % 4) + rounds_of)
            % 64
            @ 64 ** np.arange(sum(rounds))
            for names in itertools.permutations(range(4))
        ],
        axis=0,
    )
    numbers = index.number(deals).astype(np.int64)
    assert len(set(zip(least, numbers, strict=True))) == len(set(least)) == len(index)
    assert np.array_equal(np.bincount(numbers), index.ways(range(len(index))))


@pytest.mark.parametrize("rounds", [*CLASSES, *LARGE])
def test_both_ways_and_the_definition(rounds):
    index, deals = fd.SuitIndex(*rounds), fd.deal(20_000, sum(rounds), rng=1)
    numbers = index.number(deals, threads=2)
    ends = np.array([0, index.size - 1], np.uint64)
    anywhere = np.random.default_rng(1).integers(index.size, size=20_000, dtype=np.uint64)
    for some in (numbers, ends, anywhere):
        assert np.array_equal(index.number(index.cards(some, threads=2)), some)
    assert np.array_equal(index.number(deals ^ 1), numbers)
    if rounds in CLASSES or rounds == (5, 5, 5):
        assert numbers[:20].tolist() == [reference.number(d, rounds) for d in deals[:20].tolist()]


def test_numbers_of_nearly_64_bits():
    index = fd.SuitIndex(13, 10)
    numbers = [0, 2**63, index.size - 1]
    assert index.number(index.cards(numbers)).tolist() == numbers
    with pytest.raises(OverflowError, match="use size"):
        len(index)


def test_ways_add_up_to_all_deals():
    index = fd.SuitIndex(2, 3)
    assert index.ways(np.arange(len(index))).sum() == math.comb(52, 2) * math.comb(50, 3)


def pinned():
    found = {
        str(rounds): fd.SuitIndex(*rounds).number(fd.deal(3, sum(rounds), rng=42)).tolist()
        for rounds in [*CLASSES, *LARGE]
    }
    return found | {"cards": fd.SuitIndex(2, 3, game="shortdeck").cards([0, 99_999]).tolist()}


def test_numbers_and_pickles_never_change():
    assert pinned() == json.loads((FIXTURES / "v3/suit_index.json").read_text("utf-8"))
    kept = pickle.loads((FIXTURES / "v3/suit_index.pickle").read_bytes())
    assert kept == fd.SuitIndex(2, 3, game="shortdeck") != fd.SuitIndex(2, 3)


def test_leading_axes_and_text():
    index, hands = fd.SuitIndex(2), fd.Dealer(rng=1).deal(5).hands
    numbers = index.number(hands)
    assert numbers.shape == index.ways(numbers).shape == index.cards(numbers).shape[:2] == (5, 6)
    assert index.ways([index.number(text) for text in ("AsAh", "AsKs", "AsKh")]).tolist() == [
        6,
        4,
        12,
    ]
    assert index.cards([]).shape == (0, 2) and index.cards(0).shape == (2,)


@pytest.mark.parametrize("rounds", [(2,), (2, 3), (2, 3, 1, 1), (5, 5, 5), (1,) * 6])
@pytest.mark.parametrize("n", [1, 63, 65, 1001])
def test_columns_and_slices_give_what_rows_give(rounds, n):
    index, size = fd.SuitIndex(*rounds), sum(rounds)
    columns = np.asfortranarray(fd.shuffled(n, rng=n))
    for part in (
        columns[:, :size],
        columns[n // 2 :: 3, 1 : 2 * size : 2],
        columns[::-1, ::-1][:, 3 : 3 + size],
        columns[:, : 3 * size].reshape(n, 3, size),
    ):
        assert np.array_equal(index.number(part), index.number(np.ascontiguousarray(part)))
    columns[-1, 1] = columns[-1, 0]
    with pytest.raises(ValueError, match=f"in row {n - 1:,} is used".replace(",", ",?")):
        index.number(columns[:, :size])


@pytest.mark.parametrize("shape", [(50_000, 12), (50_000, 2, 6)])
def test_columns_are_read_in_place(shape):
    cards = np.asfortranarray(fd.deal(50_000, 12)).reshape(shape)
    index = fd.SuitIndex(2, shape[-1] - 2)
    tracemalloc.start()
    numbers = index.number(cards, threads=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < numbers.nbytes + cards.size / 4 and numbers.flags.f_contiguous
    cards[777, ..., -1] = cards[777, ..., -2]
    with pytest.raises(ValueError, match=r"in row \(?777\b"):
        index.number(cards, threads=2)


def test_in_numba():
    numba = pytest.importorskip("numba")
    number = numba.njit(lambda index, cards: index.number(cards))
    index, deal = fd.SuitIndex(2, 3), fd.deal(1, 5, rng=1)[0]
    assert number(index, deal) == number(index, deal.astype(int)) == index.number(deal)
    for cards, message in (
        (deal[:4], "as many"),
        (deal * 0, "twice"),
        (deal + np.arange(5) * 256, "deck"),
    ):
        with pytest.raises(ValueError, match=message):
            number(index, cards)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: fd.SuitIndex(1, 1).number(["As Ks", "Qs Qs"]), "Qs in row 1 is used more"),
        (lambda: fd.SuitIndex(3).number(["As Ks 2c", "?? ?? 2c"]), r"\?\? in row 1 is not in"),
        (lambda: fd.SuitIndex(2, game="shortdeck").number("As 2s"), "2s is not in the deck"),
        (lambda: fd.SuitIndex(2).number("As Ks Qs"), "has 2 cards, not 3"),
        (lambda: fd.SuitIndex(2).cards([[0], [169]]), r"row \(1, 0\) must be at most 168"),
        (lambda: fd.SuitIndex(2).ways([3, -1]), "row 1 must be at least 0"),
        (lambda: fd.SuitIndex(2).ways([3, 2**70]), "row 1 must be at most"),
        (lambda: fd.SuitIndex(2).cards([1.5]), "integer"),
        (lambda: fd.SuitIndex(2).cards(np.broadcast_to(1, 10**12)), "GB"),
        (lambda: fd.SuitIndex(13, 13), "64 bits"),
        (lambda: fd.SuitIndex(30, 30), "too many cards"),
        (lambda: fd.SuitIndex([2, 3]), r"SuitIndex\(2, 3\)"),
        (lambda: fd.SuitIndex(2, 0), "at least 1"),
        (
            lambda: fd.SuitIndex(2, game=fd.Game("x", [fd.Round("a", hand=1)], deck=range(6))),
            "each suit",
        ),
    ],
)
def test_refusals(call, message):
    with pytest.raises(fd.FastdeckError, match=message):
        call()
