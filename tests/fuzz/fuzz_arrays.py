"""Fuzzes the functions that take arrays. See docs/architecture.md for how to run it."""

import contextlib
import sys

import atheris
import numpy as np

with atheris.instrument_imports(include=["fastdeck"]):
    import fastdeck as fd
from fastdeck._core import kernels

GAMES = ["holdem", "omaha", "omaha6", "shortdeck", "stud", "draw", "bridge"]
GAMES += ["omaha_hilo", "stud_hilo", "razz", "deuce_seven", "badugi"]


def some_array(source, shape):
    """Mostly sound rows of cards, with some changed, in any layout."""
    rows = fd.deal(int(np.prod(shape[:-1])), shape[-1], rng=1).reshape(shape)
    array = rows.astype(source.PickValueInList(["u1", "u1", "u1", "i1", ">i2", "u8"]))
    for _ in range(source.ConsumeIntInRange(0, 3) if array.size else 0):
        card = source.PickValueInList([255, source.ConsumeIntInRange(0, 255)])
        array.flat[source.ConsumeIntInRange(0, array.size - 1)] = np.uint8(card).astype(array.dtype)
    return source.PickValueInList(
        [array, array[::-1], array[::2], array[..., ::-1], array[..., 1:], np.asfortranarray(array)]
    )


def answers(call):
    for name in fd.kernels():
        kernels.use(name)
        try:
            yield np.asarray(call()).tobytes()
        except fd.FastdeckError as error:
            yield str(error)


def one_input(data):
    source = atheris.FuzzedDataProvider(data)
    number, game = source.ConsumeIntInRange, source.PickValueInList(GAMES)
    which, rows, width, small = number(0, 21), number(0, 140), number(0, 52), number(0, 8)
    start = source.PickValueInList([0, 65_500, 2**64 - 100])
    cards, hands = (
        some_array(source, (rows, width)),
        some_array(source, (rows, small, number(0, 7))),
    )
    board, deck = (
        some_array(source, (rows, number(0, 6))),
        list(source.ConsumeBytes(number(0, 300))),
    )

    folded = hands.sum(axis=2) % 3 == 0
    voids = hands.sum(axis=2)[..., None] % 7 == np.arange(4)

    rounds = [1 + card % 5 for card in deck[:3]] + [width // 4] * (small > 6)

    def condition():
        return (fd.Holding.total(deck, (width, None)) | ~fd.Holding(losers=small)) & fd.Holding(
            shape="any 4xxx"
        )

    def dealer():
        return fd.Dealer(game, hands=hands[:1].reshape(hands.shape[1:]), dead=deck[:2], rng=1)

    calls = [
        lambda: fd.deal(rows, width, deck=deck, rng=1, start=start),
        lambda: fd.redeal(cards, rng=1, start=start),
        lambda: fd.redeal(board, deck=deck, rng=1),
        lambda: fd.evaluate(hands, game),
        lambda: fd.showdown(hands, board, game).shares,
        lambda: fd.tally(hands, deck),
        lambda: fd.suit_lengths(cards),
        lambda: fd.Shoes(rows, deck=deck, rng=1).draw(board.sum(axis=1) // 9),
        lambda: len(hands) and dealer()[start : start + rows].cards,
        lambda: fd.equities(hands, board, game, trials=1 + width, rng=1, start=start).equity,
        lambda: fd.showdown(hands, board, game, folded, hands.sum(axis=2) % 5).winnings,
        lambda: fd.equities(hands[:3], board[:3], game, folded=folded[:3], trials=9, rng=1).tie,
        lambda: fd.range_equity(board[:, :2], "22+", deck[:5], dead=range(30)).equity,
        lambda: fd.Range.from_combos(board, board.sum(axis=1)).weights,
        lambda: (fd.counts(cards, kinds=1 + width).sum(), fd.masks(board).sum()),
        lambda: fd.deal_hidden(cards, hands.sum(axis=2) % 4, 2, voids=voids, rng=1, start=start),
        lambda: fd.evaluate(hands, wild=[*deck[:3], "jokers"]),
        lambda: fd.showdown(hands, board, folded=folded, wild=["2", "jokers"]).shares,
        lambda: fd.SuitIndex(*rounds).number(
            some_array(atheris.FuzzedDataProvider(data), (rows, sum(rounds)))
        ),
        lambda: fd.SuitIndex(*rounds).cards(np.arange(rows, dtype="u8") * width**small),
        lambda: (condition().fits(cards), fd.losers(cards)),
        lambda: (
            fd.Dealer.from_deck(deck, small, hands=[fd.Holding.count(deck[::3], (None, 3))], rng=1)[
                start : start + rows
            ].cards
        ),
    ]
    assert len(set(answers(calls[which]))) == 1
    with contextlib.suppress(fd.FastdeckError):
        fd.format_cards(board)


if __name__ == "__main__":
    atheris.Setup(sys.argv, one_input)
    atheris.Fuzz()
