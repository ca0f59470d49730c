"""The parts that a checkpoint knows a study by, and how those of two runs are compared."""

import operator
from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple


class Part(NamedTuple):
    """One value or one function's code. Checkpoints hold the fields by position."""

    place: tuple[str, ...]  # the steps that lead to it
    name: str
    digest: str
    outline: str  # a digest that is the same on every Python
    is_written: bool = False  # the functions themselves change it


def with_writes(before: list[Part], after: list[Part]) -> list[Part]:
    """Return `after`, and mark what differs from `before`, or was marked there, as written."""
    by_place = {part.place: part for part in before}

    def is_written(part: Part) -> bool:
        earlier = by_place.get(part.place)
        return earlier is not None and (earlier.is_written or earlier.digest != part.digest)

    return [part._replace(is_written=is_written(part)) for part in after]


def _without_writes(
    parts: list[Part], others: list[Part], key: Callable[[Part], object]
) -> dict[object, list[Part]]:
    """Group by `key` the parts that neither run writes.

    What a written collection holds counts only if both runs have it, since a cache holds more or
    less.
    """
    written = {key(part) for part in parts + others if part.is_written}
    written_places = {part.place for part in parts if key(part) in written}
    in_others = {key(part) for part in others}
    groups = defaultdict(list)
    for part in parts:
        if key(part) in written:
            continue
        holders = (part.place[:depth] for depth in range(len(part.place)))
        if key(part) in in_others or written_places.isdisjoint(holders):
            groups[key(part)].append(part)
    return groups


def first_change(then: list[Part], now: list[Part], is_same_python: bool) -> str | None:
    """Name something that differs. Another Python orders code otherwise, so it goes by names."""
    key = operator.attrgetter("place" if is_same_python else "name")
    earlier = _without_writes(then, now, key)
    later = _without_writes(now, then, key)

    def digests(parts: list[Part]) -> list[str]:
        return sorted(part.digest if is_same_python else part.outline for part in parts)

    for group in (*later, *earlier):
        earlier_parts = earlier.get(group, [])
        later_parts = later.get(group, [])
        if digests(earlier_parts) != digests(later_parts):
            changed = later_parts[0] if later_parts else earlier_parts[0]
            return changed.name
    return None
