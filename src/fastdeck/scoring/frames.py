"""Checks that the frames of one call can be paired, row by row and seat by seat."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from fastdeck._support.checks import brief
from fastdeck._support.frames import FrameCells
from fastdeck.errors import InputError

if TYPE_CHECKING:
    import pandas


def shared_index(frames: Mapping[str, FrameCells]) -> pandas.Index[Any] | None:
    """Return the frames' one index, if any has one.

    Rows are paired by place, which is right only if their labels agree.
    """
    indexes = {
        name: frame.row_labels for name, frame in frames.items() if frame.row_labels is not None
    }
    first = next(iter(indexes), "")
    for name, index in indexes.items():
        if not index.equals(indexes[first]):
            raise InputError(
                f"the indexes of {first} and {name} differ: pair their rows by label, with "
                f"{name}.loc[{first}.index], or by place, with {name}.to_numpy()"
            )
    return indexes.get(first)


def check_seat_order(names: Mapping[str, Sequence[object]]) -> None:
    """Refuse a seat's name that is at different places in two arguments.

    Seats are paired by place, as rows are. `names` has each argument's names for the seats.
    """
    first_seen: dict[object, tuple[int, str]] = {}
    for argument, seats in names.items():
        for place, seat in enumerate(seats):
            first_place, first = first_seen.setdefault(seat, (place, argument))
            if place != first_place and argument != first:
                raise InputError(
                    f"{brief(seat)} is seat {first_place} in {first} and seat {place} in "
                    f"{argument}: put them in one order, as with {argument}[{brief(names[first])}]"
                )
