"""Shapes: a hand's lengths in spades, hearts, diamonds and clubs."""

import functools
import itertools
import re
from collections.abc import Iterable
from typing import TypeAlias

from fastdeck._support.checks import brief
from fastdeck.errors import InputError
from fastdeck.holdings.bounds import MINUS, Bounds

Shape: TypeAlias = tuple[int, ...]
# Four digits or x's, spades first, with the last term that names them and whether that one adds.
Patterns: TypeAlias = dict[str, tuple[int, bool]]

SUIT_SIZE = 13
SHAPE_SUITS = ("spades", "hearts", "diamonds", "clubs")
_BALANCED = ("any 4333", "any 4432", "any 5332")
_LONGEST_TEXT = 100_000
# As bridge players write a shape: 5=3=3=2 in that order, and 5-3-3-2 in any.
_LENGTH = r"(?:1[0-3]|[\dx])"
_SPELT_OUT = rf"(?i)(\bany\s*)?\b{_LENGTH}(?P<sign>[-=])(?:{_LENGTH}(?P=sign)){{2}}{_LENGTH}\b"


@functools.cache
def all_shapes(size: int) -> tuple[Shape, ...]:
    """Of a hand of at most 13 cards, in rising order."""
    three = itertools.product(range(size + 1), repeat=3)
    return tuple((*lengths, size - sum(lengths)) for lengths in three if sum(lengths) <= size)


def within(shapes: Iterable[Shape], lengths: Iterable[Bounds]) -> list[Shape]:
    kept = list(shapes)
    for suit, (least, most) in enumerate(lengths):
        kept = [shape for shape in kept if least <= shape[suit] <= most]
    return kept


def length_bounds(shapes: Iterable[Shape]) -> list[Bounds]:
    return [(min(lengths), max(lengths)) for lengths in zip(*shapes, strict=True)]


def _as_term(spelt_out: re.Match[str]) -> str:
    """Write 5=3=3=2 as 5332, and 5-3-3-2 as any 5332."""
    lengths = re.findall(r"\d+|x", spelt_out[0].lower())
    if any(len(length) > 1 for length in lengths):
        if "x" in lengths or sum(map(int, lengths)) != SUIT_SIZE:
            raise InputError(f"the shape {spelt_out[0]} must give four lengths that add up to 13")
        lengths = [length if len(length) == 1 else "x" for length in lengths]
    return ("any " if spelt_out[1] or spelt_out["sign"] == "-" else "") + "".join(lengths)


def read_patterns(text: str) -> Patterns:
    if len(text) > _LONGEST_TEXT:
        raise InputError(f"a shape may have at most {_LONGEST_TEXT:,} characters")
    patterns: Patterns = {}
    pieces = ["+", *re.split(r"([-+,])", re.sub(_SPELT_OUT, _as_term, text.translate(MINUS)))]
    for turn, (sign, written) in enumerate(zip(pieces[::2], pieces[1::2], strict=True)):
        for term in _BALANCED if written.strip().lower() == "balanced" else [written]:
            match = re.fullmatch(r"(any\s*)?([0-9x]{4})", term.strip().lower())
            if match is None:
                raise InputError(
                    f"{brief(term.strip())} is not a shape: write terms like 5431 (spades first), "
                    "5xxx, any 4333 or balanced, with + or - between them"
                )
            if (cards := _cards_named(match[2])) > SUIT_SIZE:
                raise InputError(f"the shape {match[2]} has {cards} cards, which no hand has")
            for pattern in itertools.permutations(match[2]) if match[1] else [match[2]]:
                patterns["".join(pattern)] = turn, sign != "-"
    return patterns


def _cards_named(pattern: str) -> int:
    return sum(map(int, pattern.replace("x", "")))


def check_sizes(patterns: Iterable[str], size: int) -> None:
    """A term that no hand can have is a slip, which the other terms would hide."""
    for pattern in sorted(patterns, reverse=True):
        cards = _cards_named(pattern)
        if cards > size or (cards < size and "x" not in pattern):
            raise InputError(f"the shape {pattern} has {cards} cards, but a hand has {size}")


def matching(patterns: Patterns, size: int) -> list[Shape]:
    """The last term that names a shape decides."""
    decided: dict[Shape, bool] = {}
    for pattern in sorted(patterns, key=patterns.__getitem__):
        *three, last = (range(size + 1) if n == "x" else [int(n)] for n in pattern)
        for lengths in itertools.product(*three):
            if size - sum(lengths) in last:
                decided[*lengths, size - sum(lengths)] = patterns[pattern][1]
    return sorted(shape for shape, allowed in decided.items() if allowed)


def shape_arguments(shapes: Iterable[Shape], size: int) -> dict[str, list[int] | str]:
    """Arguments of `Holding` that allow just these shapes, of which there is at least one."""
    wanted = set(shapes)
    if wanted == set(matching(read_patterns("balanced"), size)):
        return {"shape": "balanced"}
    bounds = length_bounds(wanted)
    arguments: dict[str, list[int] | str] = {
        suit: [*pair] for suit, pair in zip(SHAPE_SUITS, bounds, strict=True) if pair != (0, size)
    }
    possible = set(within(all_shapes(size), bounds))
    if wanted != possible:
        terms = set()
        for shape in wanted:
            any_order = possible.intersection(itertools.permutations(shape)) <= wanted
            lengths = sorted(shape, reverse=True) if any_order else shape
            # Only one suit can pass nine cards, so the other three say how long it is.
            digits = "".join(str(n) if n < 10 else "x" for n in lengths)
            terms.add(f"any {digits}" if any_order else digits)
        arguments["shape"] = ", ".join(sorted(terms))
    return arguments
