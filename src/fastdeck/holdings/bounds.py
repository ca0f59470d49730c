"""Bounds on a number, in every form that they are written."""

import re
from collections.abc import Sequence
from numbers import Real
from typing import SupportsIndex, TypeAlias, cast

import numpy as np

from fastdeck._support.checks import brief, is_list, whole_number
from fastdeck.errors import InputError, InputTypeError

Amount: TypeAlias = SupportsIndex | float | str | Sequence[SupportsIndex | float | None] | None
# Least and most. These are plain pairs, as pickles hold them.
Bounds: TypeAlias = tuple[int, int]
OpenBounds: TypeAlias = tuple[float | None, float | None]

MINUS = str.maketrans("−–", "--")  # as word processors write it
_NUMBER = r"-?[0-9]{1,15}(?:\.[0-9]{1,15})?"
_TEXT = re.compile(rf"(?P<least>{_NUMBER})(?:\s*(?P<plus>\+)|\s*-\s*(?P<most>{_NUMBER}))?")


def _read_number(text: str) -> float:
    return float(text) if "." in text else int(text)


def _ends(amount: Amount, name: str) -> Sequence[object]:
    """Return the least and the most, not yet checked as numbers. None is an open end."""
    forms = (
        f'{name} must be a number or (least, most), or like "5-7" or "5+", not {brief(amount)}; '
        "(None, 7) is at most 7"
    )
    if isinstance(amount, str):
        match = _TEXT.fullmatch(amount.strip().translate(MINUS))
        if match is None:
            raise InputError(forms)
        least = _read_number(match["least"])
        if match["plus"]:
            return least, None
        if match["most"]:
            return least, _read_number(match["most"])
        return least, least
    if not is_list(amount):
        if not (amount is None or isinstance(amount, Real) or hasattr(amount, "__index__")):
            raise InputTypeError(forms)
        return amount, amount
    if isinstance(amount, range) or len(amount) != 2:
        raise InputError(forms)
    return amount


def _check_order(least: float | None, most: float | None, name: str) -> None:
    if least is not None and most is not None and least > most:
        raise InputError(f"{name} must be (least, most), but {least} is more than {most}")


def whole_bounds(amount: Amount, name: str, limit: int) -> Bounds:
    """Read bounds on a whole number from 0 to `limit`, which stand in for any open ends."""
    lower, upper = _ends(amount, name)
    least = 0 if lower is None else whole_number(lower, name, 0, limit)
    most = limit if upper is None else whole_number(upper, name, 0, limit)
    _check_order(least, most, name)
    return least, most


def finite_number(value: object, name: str) -> float:
    """Return a finite number as a float, or as an int if it is whole."""
    if isinstance(value, bool) or not isinstance(value, Real):
        raise InputTypeError(f"{name} must be a number, not {brief(value)}")
    if not abs(cast(float, value)) < 10**15:
        raise InputError(f"{name} must be finite and below 10**15, not {brief(value)}")
    # Through text, so that a float32's 0.1 is 0.1.
    number = float(str(value) if isinstance(value, np.floating) else value)
    return int(number) if number.is_integer() else number


def open_bounds(amount: Amount, name: str) -> OpenBounds:
    """Read bounds on any finite number. An open end stays None."""
    lower, upper = _ends(amount, name)
    least = None if lower is None else finite_number(lower, name)
    most = None if upper is None else finite_number(upper, name)
    _check_order(least, most, name)
    return least, most


def bounds_text(bounds: OpenBounds, limit: int | None = None) -> str:
    """Write bounds as an argument. `limit` is what an open upper end was read as."""
    least, most = bounds
    if least == most:
        return repr(least)
    return repr((least, None if most == limit else most))
