"""Fuzzes the card and range parsers. See docs/architecture.md for how to run it."""

import contextlib
import sys

import atheris

with atheris.instrument_imports(include=["fastdeck"]):
    import fastdeck as fd

PIECES = [
    *"23456789TJQKAcdhsoxNS|_+-,;:@%()[]/. ?♥\ufe0f\U0001f0b1",
    "10",
    "50",
    "0.5",
    " of ",
    "ace",
    "spades",
    "random",
    *("x", "*", "$ds", "top", "any ", "N:"),
]


def one_input(data):
    as_pieces = "".join(PIECES[byte % len(PIECES)] for byte in data)
    for text in (data.decode(errors="replace"), as_pieces):
        with contextlib.suppress(fd.FastdeckError):
            cards = fd.parse_cards(text)
            assert fd.parse_cards(fd.format_cards(cards, "long")).tolist() == cards.tolist()
        with contextlib.suppress(fd.FastdeckError):
            hands = fd.Range(text)
            assert (hands.weights > 0).all() and (hands.weights <= 1).all()
            assert len(hands) > 2000 or fd.Range(str(hands | hands)) == hands
        with contextlib.suppress(fd.FastdeckError):
            fd.Holding(shape=text).fits(range(13))
        with contextlib.suppress(fd.FastdeckError):
            (fd.Holding(points=text) | fd.Holding.count("As", text)).fits(range(13))
        with contextlib.suppress(fd.FastdeckError):
            fd.Holding.total(fd.HCP / 4, text).fits(range(13))
        with contextlib.suppress(fd.FastdeckError):
            fd.equities([text.split(","), ["Ah", ""]], trials=1)
        with contextlib.suppress(fd.FastdeckError):
            assert len(set(fd.Dealer(hands={0: text}, rng=1)[0].cards)) == 17


if __name__ == "__main__":
    atheris.Setup(sys.argv, one_input)
    atheris.Fuzz()
