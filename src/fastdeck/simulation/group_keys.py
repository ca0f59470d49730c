"""The keys that `by` gives, and the names that groups may have."""

from collections.abc import Collection, Mapping, Set
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from fastdeck._support.checks import brief, plain_array
from fastdeck.errors import InputError, InputTypeError

Keys: TypeAlias = NDArray[np.bool_ | np.integer]
MOST_GROUPS = 100_000
_LARGEST_SIGNED = 2**63 - 1


def checked_keys(given: object, rows: int) -> Keys:
    """Return a copy of what `by` gave, since the statistic may write into the same array."""
    keys = plain_array(given, "by's result")
    if keys.dtype.kind == "f":
        raise InputTypeError(
            "by must give whole numbers or booleans, not floats: put them in bins with "
            "np.digitize(values, edges), or if they are whole, use values.astype(int)"
        )
    if keys.dtype.kind not in "biu":
        raise InputTypeError(
            f"by must give whole numbers or booleans, not {keys.dtype}; to name the groups, "
            "give each deal's place in a list of names="
        )
    if keys.shape != (rows,):
        raise InputError(
            f"by must give shape ({rows},), one key a deal, not {keys.shape}; to group by two "
            "numbers, make them one, such as 100 * first.astype(int) + second"
        )
    return keys.astype(keys.dtype.newbyteorder("="))


def widened(keys: Keys) -> Keys:
    """Return the keys as they are kept: as booleans, or else as int64 if they fit."""
    if keys.dtype.kind == "b":
        return keys
    if int(keys.max(initial=0)) > _LARGEST_SIGNED:
        return keys.astype(np.uint64)
    return keys.astype(np.int64)


def in_one_type(keys: Keys, others: Keys) -> tuple[Keys, Keys]:
    """Give two lists of widened keys the same type."""
    if keys.dtype == others.dtype:
        return keys, others
    common = np.result_type(keys, others)
    if common.kind == "f":  # as NumPy joins int64 and uint64
        if min(int(keys.min()), int(others.min())) < 0:
            raise InputError("by gave keys below 0 and keys of 2**63 or more, which no type holds")
        common = np.dtype(np.uint64)
    return keys.astype(common, copy=False), others.astype(common, copy=False)


def check_group_count(count: int) -> None:
    """Refuse more groups than the limit."""
    if count > MOST_GROUPS:
        raise InputError(
            f"by may give at most {MOST_GROUPS:,} different keys: join some, as with np.digitize"
        )


def checked_names(names: object) -> tuple[str | int, ...]:
    """Read the names of groups as plain text or plain ints, which is how results store them."""
    if not isinstance(names, Collection) or isinstance(names, str | bytes | Mapping | Set):
        raise InputTypeError(f"names must be a list, with a name for each key, not {brief(names)}")
    try:
        count = len(names)
    except (OverflowError, TypeError):  # an endless range, or an array with no axis
        count = 0
    if not 0 < count <= MOST_GROUPS:
        raise InputError(f"names must list 1 to {MOST_GROUPS:,} groups, not {brief(names)}")
    plain: dict[str | int, None] = {}
    for name in names:
        if not isinstance(name, str | int | np.integer):
            raise InputTypeError(f"a group's name must be text or an int, not {brief(name)}")
        if name in plain:
            raise InputError(f"names has {brief(name)} twice")
        plain[str(name) if isinstance(name, str) else int(name)] = None
    return tuple(plain)
