"""Fuzzes holdings, ranged seats, decks, shoes and histograms, each against what must hold of it.
See docs/architecture.md for how to run it."""

import contextlib
import pickle
import sys
from collections import Counter

import atheris
import numpy as np

with atheris.instrument_imports(include=["fastdeck"]):
    import fastdeck as fd
from fastdeck._core import kernels

EDGES = [-np.inf, -1e308, -1, 0, 5e-324, 0.5, 1, 3, 2.0**63, 1e308, np.inf]


def holding(source):
    number = source.ConsumeIntInRange
    points, spades = (sorted([number(0, most), number(0, most)]) for most in (38, 13))
    known = list({number(0, 51) for _ in range(number(0, 14))})
    shape = source.PickValueInList([None, "balanced", "5xxx", "any 7600, 4441"])
    wanted = fd.Holding(known, points=tuple(points), spades=tuple(spades), shape=shape)
    others = {seat: fd.Holding(hearts=(number(0, 7), 13)) for seat in range(1, number(1, 3))}
    dealer = fd.Dealer("bridge", hands={0: wanted, **others}, rng=1)
    start = source.PickValueInList([0, 65_500, 2**64 - 71])
    deals = dealer[start : start + 70]
    hands = deals.hands[:, 0]
    assert 0 < dealer.probability <= 1 and (np.sort(deals.cards) == np.arange(52)).all()
    assert np.isin(fd.tally(hands, fd.HCP), range(points[0], points[1] + 1)).all()
    assert np.isin((hands % 4 == 3).sum(axis=1), range(spades[0], spades[1] + 1)).all()
    assert (np.isin(hands, known).sum(axis=1) == len(known)).all()


def ranged_seats(source):
    number, size = source.ConsumeIntInRange, source.PickValueInList([2, 4])
    seats = []
    for _ in range(number(1, 3)):
        combos = np.unique(np.sort(fd.deal(number(1, 60), size, rng=number(0, 9))), axis=0)
        weights = [source.PickValueInList([1, 1e-6, 0.5, 0.999_999]) for _ in combos]
        seats.append((fd.Range.from_combos(combos, weights), set(map(tuple, combos.tolist()))))
    hands = {seat: wanted for seat, (wanted, _) in enumerate(seats)}
    deals = fd.Dealer("holdem" if size == 2 else "omaha", 3, hands=hands, rng=1).deal(70)
    assert (np.diff(np.sort(deals.cards)) > 0).all()
    for seat, (_, combos) in enumerate(seats):
        assert set(map(tuple, np.sort(deals.hands[:, seat]).tolist())) <= combos


def redeal(source):
    number = source.ConsumeIntInRange
    deck = np.resize(list(source.ConsumeBytes(number(1, 20))), number(1, 300)).tolist()
    known = fd.deal(70, number(1, min(len(deck), 70)), deck=deck, rng=1)
    known[np.random.default_rng(1).random(known.shape) < source.ConsumeProbability()] = fd.UNKNOWN
    known[-1, -1] = source.PickValueInList([known[-1, -1], known[-1, 0], number(0, 255)])
    possible = Counter(known[-1][known[-1] != fd.UNKNOWN].tolist()) <= Counter(deck)
    try:
        filled = fd.redeal(known, deck=deck, rng=2)
    except fd.FastdeckError:
        assert not possible
        return
    kernels.use("portable")
    assert possible and np.array_equal(filled, fd.redeal(known, deck=deck, rng=2))


def deck(source):
    number, cards = source.ConsumeIntInRange, list(source.ConsumeBytes(20))
    pile, out = fd.Deck(cards, rng=1), []
    for _ in range(12):
        with contextlib.suppress(fd.FastdeckError):
            if source.ConsumeBool():
                out += np.asarray(pile.draw(number(0, 9))).tolist()
            else:
                back = [source.PickValueInList([*out, 7]) for _ in range(number(0, 4))]
                pile.put(back, source.PickValueInList(["top", "bottom", "random"]))
                out = list((Counter(out) - Counter(back)).elements())
                pile = pickle.loads(pickle.dumps(pile.shuffle(gather=False)))
        assert sorted([*pile.cards, *out]) == sorted(cards)


def shoes(source):
    number, size = source.ConsumeIntInRange, source.ConsumeIntInRange(1, 80)
    tables, drawn = fd.Shoes(3, deck=range(size), rng=1), [[], [], []]
    for _ in range(12):
        counts = np.array([number(-1, 30) for _ in drawn])
        with contextlib.suppress(fd.FastdeckError):
            if source.ConsumeBool():
                for seen, row in zip(drawn, tables.draw(counts), strict=True):
                    seen += row[row != fd.UNKNOWN].tolist()
            else:
                tables.reshuffle(counts % 2 == 0, in_play=counts // 4)
                for seen, count in zip(drawn, counts, strict=True):
                    seen[:] = seen if count % 2 else seen[len(seen) - count // 4 :]
        assert all(len(set(seen)) == len(seen) for seen in drawn)


def histogram(source):
    values = np.array([source.PickValueInList([*EDGES, np.nan]) for _ in range(8)])
    edges = sorted({source.PickValueInList(EDGES) for _ in range(source.ConsumeIntInRange(0, 6))})
    found = fd.histogram(lambda deals: values, fd.Dealer(rng=1), 8, bins=edges, progress=False)
    assert found.counts.tolist() == np.histogram(values, edges)[0].tolist()


def one_input(data):
    source = atheris.FuzzedDataProvider(data)
    kernels.use(source.PickValueInList(list(fd.kernels())))
    with contextlib.suppress(fd.FastdeckError):
        source.PickValueInList([holding, ranged_seats, redeal, deck, shoes, histogram])(source)


if __name__ == "__main__":
    atheris.Setup(sys.argv, one_input)
    atheris.Fuzz()
