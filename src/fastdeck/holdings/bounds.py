"""Bounds on a number, in every form that they are written."""

import re
from collections.abc import Sequence
from numbers import Real
from typing import Any, SupportsIndex, TypeAlias, cast

import numpy as np

from fastdeck._support.checks import brief, is_list, whole_number
from fastdeck.errors import InputError, InputTypeError

Amount: TypeAlias = SupportsIndex | float | str | Sequence[SupportsIndex | float | None] | None
Bounds: TypeAlias = tuple[int, int]  # least and most
OpenBounds: TypeAlias = tuple[float | None, float | None]

MINUS = str.maketrans("−–", "--")  # as word processors write it
_NUMBER = r"(-?[0-9]{1,15}(?:\.[0-9]{1,15})?)"
_TEXT = re.compile(rf"{_NUMBER}(?:\s*(\+)|\s*-\s*{_NUMBER})?")


def _ends(amount: Amount, name: str) -> Sequence[Any]:
    forms = (
        f'{name} must be a number or (least, most), or like "5-7" or "5+", not {brief(amount)}; '
        "(None, 7) is at most 7"
    )
    if isinstance(amount, str):
        if (match := _TEXT.fullmatch(amount.strip().translate(MINUS))) is None:
            raise InputError(forms)
        ends = match[1], None if match[2] else match[3] or match[1]
        return [end and (float(end) if "." in end else int(end)) for end in ends]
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
    """An open end is 0 or `limit`."""
    least, most = (
        open_end if end is None else whole_number(end, name, 0, limit)
        for end, open_end in zip(_ends(amount, name), (0, limit), strict=True)
    )
    _check_order(least, most, name)
    return least, most


def finite_number(value: Any, name: str) -> float:
    """An int, if it is whole."""
    if isinstance(value, bool) or not isinstance(value, Real):
        raise InputTypeError(f"{name} must be a number, not {brief(value)}")
    if not abs(cast(float, value)) < 10**15:
        raise InputError(f"{name} must be finite and below 10**15, not {brief(value)}")
    # Through text, so that a float32's 0.1 is 0.1.
    number = float(str(value) if isinstance(value, np.floating) else value)
    return int(number) if number.is_integer() else number


def open_bounds(amount: Amount, name: str) -> OpenBounds:
    least, most = (end if end is None else finite_number(end, name) for end in _ends(amount, name))
    _check_order(least, most, name)
    return least, most


def bounds_text(bounds: OpenBounds, limit: int | None = None) -> str:
    """As an argument. `limit` is what an open upper end was read as."""
    least, most = bounds
    if least == most:
        return repr(least)
    return repr((least, None if most == limit else most))
