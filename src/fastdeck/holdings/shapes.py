"""Shapes: a hand's lengths in spades, hearts, diamonds and clubs."""

import functools
import itertools
import re
from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastdeck._support.checks import brief
from fastdeck.errors import InputError
from fastdeck.holdings.bounds import MINUS, Bounds


class Verdict(NamedTuple):
    """What the last term that names a pattern says of it."""

    turn: int  # the term's place in the text
    is_allowed: bool


Shape: TypeAlias = tuple[int, ...]
Patterns: TypeAlias = dict[str, Verdict]  # a pattern is four digits or x's, spades first

SUIT_SIZE = 13
SHAPE_SUITS = ("spades", "hearts", "diamonds", "clubs")
# A shape's code packs its lengths into one number, with clubs lowest.
LENGTH_BITS = 4
SHAPE_CODES = 1 << 4 * LENGTH_BITS
_SHIFTS: NDArray[np.int64] = LENGTH_BITS * np.array([3, 2, 1, 0], np.int64)
_PLACE_VALUES: NDArray[np.int64] = 1 << _SHIFTS

_BALANCED = ("any 4333", "any 4432", "any 5332")
_LONGEST_TEXT = 100_000
# As bridge players write a shape: 5=3=3=2 in that order, and 5-3-3-2 in any.
_LENGTH = r"(?:1[0-3]|[\dx])"
_SPELT_OUT = (
    rf"(?i)(?P<any>\bany\s*)?\b{_LENGTH}(?P<sign>[-=])(?:{_LENGTH}(?P=sign)){{2}}{_LENGTH}\b"
)


@functools.cache
def all_shapes(size: int) -> tuple[Shape, ...]:
    """Return every shape of a hand of `size` cards, which is at most 13, in rising order."""
    first_three = itertools.product(range(size + 1), repeat=3)
    return tuple((*lengths, size - sum(lengths)) for lengths in first_three if sum(lengths) <= size)


def shape_codes(shapes: ArrayLike) -> NDArray[np.int64]:
    """Pack each shape into its code."""
    lengths = np.asarray(shapes, np.int64).reshape(-1, 4)
    return lengths @ _PLACE_VALUES


def shapes_of_codes(codes: NDArray[np.intp]) -> NDArray[np.int64]:
    """Unpack each code into a row of four lengths."""
    return (codes[:, None] >> _SHIFTS) & ((1 << LENGTH_BITS) - 1)


def within(shapes: Iterable[Shape], lengths: Iterable[Bounds]) -> list[Shape]:
    """List the shapes in which each suit's length is within its bounds."""
    kept = list(shapes)
    for suit, (least, most) in enumerate(lengths):
        kept = [shape for shape in kept if least <= shape[suit] <= most]
    return kept


def length_bounds(shapes: Iterable[Shape]) -> list[Bounds]:
    """Return each suit's shortest and longest length among the shapes."""
    return [(min(lengths), max(lengths)) for lengths in zip(*shapes, strict=True)]


def _as_term(spelt_out: re.Match[str]) -> str:
    """Write 5=3=3=2 as 5332, and 5-3-3-2 as any 5332."""
    lengths = re.findall(r"\d+|x", spelt_out[0].lower())
    if any(len(length) > 1 for length in lengths):
        if "x" in lengths or sum(map(int, lengths)) != SUIT_SIZE:
            raise InputError(f"the shape {spelt_out[0]} must give four lengths that add up to 13")
        lengths = [length if len(length) == 1 else "x" for length in lengths]
    digits = "".join(lengths)
    in_any_order = spelt_out["any"] or spelt_out["sign"] == "-"
    return f"any {digits}" if in_any_order else digits


def _patterns_of(term: str) -> list[str]:
    """List the patterns that one term names, such as 5xxx or any 4333."""
    match = re.fullmatch(r"(?P<any>any\s*)?(?P<pattern>[0-9x]{4})", term.strip().lower())
    if match is None:
        raise InputError(
            f"{brief(term.strip())} is not a shape: write terms like 5431 (spades first), "
            "5xxx, any 4333 or balanced, with + or - between them"
        )
    pattern = match["pattern"]
    cards = _cards_named(pattern)
    if cards > SUIT_SIZE:
        raise InputError(f"the shape {pattern} has {cards} cards, which no hand has")
    if match["any"]:
        return ["".join(order) for order in itertools.permutations(pattern)]
    return [pattern]


def read_patterns(text: str) -> Patterns:
    """Read text such as "balanced - 5xxx" into the patterns that it names."""
    if len(text) > _LONGEST_TEXT:
        raise InputError(f"a shape may have at most {_LONGEST_TEXT:,} characters")
    plain_text = re.sub(_SPELT_OUT, _as_term, text.translate(MINUS))
    pieces = ["+", *re.split(r"([-+,])", plain_text)]
    patterns: Patterns = {}
    for turn, (sign, written) in enumerate(zip(pieces[::2], pieces[1::2], strict=True)):
        verdict = Verdict(turn, sign != "-")
        terms = _BALANCED if written.strip().lower() == "balanced" else (written,)
        for term in terms:
            for pattern in _patterns_of(term):
                patterns[pattern] = verdict
    return patterns


def _cards_named(pattern: str) -> int:
    return sum(map(int, pattern.replace("x", "")))


def check_sizes(patterns: Iterable[str], size: int) -> None:
    """Refuse a term that no hand of `size` cards can have: the other terms would hide the slip."""
    for pattern in sorted(patterns, reverse=True):
        cards = _cards_named(pattern)
        if cards > size or (cards < size and "x" not in pattern):
            raise InputError(f"the shape {pattern} has {cards} cards, but a hand has {size}")


def matching(patterns: Patterns, size: int) -> list[Shape]:
    """List the shapes of `size` cards that are allowed. The last term to name a shape decides."""
    decided: dict[Shape, bool] = {}
    for pattern in sorted(patterns, key=patterns.__getitem__):
        is_allowed = patterns[pattern].is_allowed
        *other_suits, clubs = (
            range(size + 1) if digit == "x" else [int(digit)] for digit in pattern
        )
        for lengths in itertools.product(*other_suits):
            cards_left = size - sum(lengths)
            if cards_left in clubs:
                decided[*lengths, cards_left] = is_allowed
    return sorted(shape for shape, allowed in decided.items() if allowed)


def _shapes_text(wanted: set[Shape], possible: set[Shape]) -> str:
    """Write terms that pick just the `wanted` shapes out of the `possible` ones."""
    terms = set()
    for shape in wanted:
        in_any_order = possible.intersection(itertools.permutations(shape)) <= wanted
        lengths = sorted(shape, reverse=True) if in_any_order else shape
        # Only one suit can pass nine cards, so the other three say how long it is.
        digits = "".join(str(length) if length < 10 else "x" for length in lengths)
        terms.add(f"any {digits}" if in_any_order else digits)
    return ", ".join(sorted(terms))


def shape_arguments(shapes: Iterable[Shape], size: int) -> dict[str, list[int] | str]:
    """Return arguments of `Holding` that allow just these shapes. There must be at least one."""
    wanted = set(shapes)
    if wanted == set(matching(read_patterns("balanced"), size)):
        return {"shape": "balanced"}
    bounds = length_bounds(wanted)
    arguments: dict[str, list[int] | str] = {
        suit: [*pair] for suit, pair in zip(SHAPE_SUITS, bounds, strict=True) if pair != (0, size)
    }
    possible = set(within(all_shapes(size), bounds))
    if wanted != possible:
        arguments["shape"] = _shapes_text(wanted, possible)
    return arguments
