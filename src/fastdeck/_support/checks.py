"""Checks on plain arguments."""

import math
import numbers
import operator
import reprlib
from collections.abc import Sequence
from typing import Any, TypeGuard

import numpy as np
from numpy.typing import DTypeLike, NDArray

from fastdeck._support.frames import read_frame
from fastdeck.errors import InputError, InputTypeError

DEAL_NUMBERS = 2**64
_EXACT_FLOATS = 2**53
_MOST_BITS_SHOWN = 200
_LARGEST_NUMBER = math.ldexp(1, 1000)


def brief(value: object) -> str:
    """Write a value for an error message, in a few words however large it is."""
    if isinstance(value, int) and value.bit_length() > _MOST_BITS_SHOWN:
        return f"a number of {value.bit_length()} bits"
    return reprlib.repr(value)


def whole_number(value: object, name: str, least: int = 0, most: int | None = None) -> int:
    """Read an integer from `least` to `most`. A whole float will do, but a bool will not."""
    if type(value) is int and value >= least and (most is None or value <= most):
        return value
    if isinstance(value, float | np.floating) and float(value).is_integer():
        if abs(float(value)) > _EXACT_FLOATS:
            raise InputError(f"{name} is a float so large that it may be rounded: give an int")
        value = int(value)
    if isinstance(value, bool | np.bool_) or not hasattr(value, "__index__"):
        raise InputTypeError(f"{name} must be an integer, not {brief(value)}")
    try:
        number = operator.index(value)
    except TypeError:
        raise InputTypeError(f"{name} must be one integer, not {brief(value)}") from None
    if number < least:
        raise InputError(f"{name} must be at least {least:,}, not {brief(number)}")
    if most is not None and number > most:
        raise InputError(f"{name} must be at most {most:,}, not {brief(number)}")
    return number


def positive_number(value: object, name: str) -> float:
    """Read a finite number above 0."""
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise InputTypeError(f"{name} must be a number, not {brief(value)}")
    number = float(value) if isinstance(value, np.floating) else value  # float32 would overflow
    if number <= 0 or not number < _LARGEST_NUMBER:
        raise InputError(f"{name} must be finite and above 0, not {brief(value)}")
    return float(value)


def deal_count(n: object, name: str = "n", least: int = 0) -> int:
    """Read a number of deals."""
    return whole_number(n, name, least, DEAL_NUMBERS)


def past_the_last_deal(start: int, n: int) -> InputError:
    """Return the error for `n` deals from `start` that run out of deal numbers."""
    return InputError(f"{n:,} deals from deal {start:,} pass the last deal number, 2**64 - 1")


def first_deal(start: object, n: int) -> int:
    """Read `start=`, and refuse it unless `n` deals from there exist."""
    first = whole_number(start, "start", 0, DEAL_NUMBERS - 1 if n > 0 else DEAL_NUMBERS)
    if first + n > DEAL_NUMBERS:
        raise past_the_last_deal(first, n)
    return first


def is_array(value: object) -> bool:
    """Say whether NumPy takes the value as an array of its own, as it does a frame or a Deck."""
    return hasattr(value, "__array__") or type(value) is memoryview


def is_list(value: object) -> TypeGuard[Sequence[Any]]:
    """Say whether the value is a sequence other than text, or an array with an axis."""
    if type(value) is list or type(value) is tuple:
        return True
    if isinstance(value, np.ndarray):
        return value.ndim > 0
    return isinstance(value, Sequence) and not isinstance(value, str | bytes)


def plain_array(value: object, name: str) -> NDArray[Any]:
    """Read any list, array, frame or column as an ordinary NumPy array."""
    if type(value) is np.ndarray:
        return value
    # Names mean nothing here, so pandas may repeat them, though narwhals may not.
    has_unique_names = getattr(getattr(value, "columns", None), "is_unique", True)
    if hasattr(value, "__array__") and has_unique_names:
        frame = read_frame(value)
        if frame is not None:
            return frame.cells
    # Not isinstance, which would import numpy.ma on first use.
    if hasattr(value, "mask") and isinstance(value, np.ndarray):
        raise InputTypeError(f"{name} cannot be a masked array: its mask would be lost")
    try:
        return np.asarray(value)
    except ValueError:
        raise InputError(f"{name} must have rows of one length, not {brief(value)}") from None


def row_mask(mask: object, rows: int, name: str) -> NDArray[np.bool_]:
    """Read one boolean for each row."""
    array = plain_array(mask, name)
    if array.dtype != np.bool_:
        raise InputTypeError(f"{name} must give booleans, not {array.dtype}")
    if array.shape != (rows,):
        raise InputError(f"{name} must give shape ({rows},), one boolean a row, not {array.shape}")
    return array


def check_callable(value: object, name: str) -> None:
    """Refuse anything but a function."""
    if not callable(value):
        raise InputTypeError(f"{name} must be a function, not {brief(value)}")


def checked_out(
    out: object,
    shape: tuple[int, ...],
    dtype: DTypeLike = np.uint8,
    strided: bool = False,
    name: str = "out",
) -> NDArray[Any]:
    """Return `out` if a result of this shape and dtype can be written to it, or else refuse it."""
    if not isinstance(out, np.ndarray):
        raise InputTypeError(f"{name} must be a NumPy array, not {type(out).__name__}")
    if out.dtype != dtype:
        raise InputTypeError(f"{name} must have dtype {np.dtype(dtype)}, not {out.dtype}")
    if out.shape != shape:
        raise InputError(f"{name} must have shape {shape}, not {out.shape}")
    if not out.flags.writeable:
        raise InputError(f"{name} is read-only")
    if not (strided or out.flags.c_contiguous or out.flags.f_contiguous):
        raise InputError(f"{name} must be contiguous, in rows or in columns, and not strided")
    return out
