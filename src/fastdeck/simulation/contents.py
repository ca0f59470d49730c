"""What one object holds, as far as it can decide a statistic's values."""

import array
import contextlib
import enum
import functools
import hashlib
import inspect
import numbers
import os
import sys
import sysconfig
from collections import ChainMap, UserDict, deque
from collections.abc import Iterable, Mapping
from types import MappingProxyType, MethodType, SimpleNamespace
from typing import NamedTuple

import numpy as np

from fastdeck._support.blocks import blocks
from fastdeck._support.pickling import Pickled
from fastdeck._support.seeds import seed_state
from fastdeck.cards.playing_card import Card
from fastdeck.dealing.dealer import Dealer, parts_of
from fastdeck.decks.deck import Deck
from fastdeck.simulation.code_marks import plain_text

_SCALARS = {type(None), bool, int, float, complex, str, bytes, range, slice}
_MAPPINGS = (dict, MappingProxyType, ChainMap, UserDict)
LIBRARIES = ("fastdeck", "numpy", "numba")  # never the user's own, wherever they lie
_STANDARD_LIBRARY = os.path.join(sysconfig.get_path("stdlib"), "")


class Member(NamedTuple):
    """Something that an object holds."""

    step: str  # how it is reached, in words that do not change when a variable is renamed
    value: object
    name: str | None = None  # what the user calls it, if it has a name of its own


class Contents(NamedTuple):
    """An object's own value, as text that is the same in every process, and what it holds."""

    text: str
    members: Iterable[Member] = ()


def package_of(namespace: Mapping[str, object]) -> str:
    """Return the top package of the module that has these globals."""
    return str(namespace.get("__name__")).partition(".")[0]


def is_installed(namespace: Mapping[str, object]) -> bool:
    """Say whether these are the globals of a module that is not the user's own."""
    package = package_of(namespace)
    path = namespace.get("__file__")
    if package == "__main__":  # whose file may be that of a launcher, such as cProfile or Dask
        return False
    if package in LIBRARIES:
        return True
    if not isinstance(path, str):
        return package in sys.stdlib_module_names
    folders = set(path.split(os.sep))
    return bool(folders & {"site-packages", "dist-packages"}) or path.startswith(_STANDARD_LIBRARY)


def attributes_of(value: object) -> list[Member]:
    """List what an object keeps in its dict and its slots."""
    attributes = dict(getattr(value, "__dict__", {}))
    for kind in type(value).__mro__:
        for name, slot in vars(kind).items():
            if inspect.ismemberdescriptor(slot) and not name.startswith("__"):
                with contextlib.suppress(AttributeError):  # it was never set
                    attributes[name] = slot.__get__(value)
    names = sorted(name for name in attributes if not name.startswith("__"))
    return [Member(f".{name}", attributes[name]) for name in names]


def _array_contents(values: np.typing.NDArray[np.generic]) -> Contents:
    if values.dtype.kind in "OT" or values.dtype.hasobject:
        return Contents(f"array {values.shape}", [Member("", values.tolist())])
    digest = hashlib.sha256()
    for block in blocks(values.shape, values.itemsize):
        digest.update(values[block].tobytes())
    return Contents(f"array {values.dtype.str} {values.shape} {digest.hexdigest()}")


def _sequence_contents(items: Iterable[object]) -> Contents:
    listed = list(items)
    if set(map(type, listed)) <= _SCALARS:
        return Contents(plain_text(listed))
    members = [Member(f"[{place}]", item) for place, item in enumerate(listed)]
    return Contents(f"{len(listed)} items", members)


def _key_text(key: object) -> str:
    if isinstance(key, enum.Enum):
        key = key.value
    return plain_text(key.item() if isinstance(key, np.generic) else key)


def _mapping_contents(mapping: Mapping[object, object]) -> Contents:
    """Read a mapping without its order, which for one built from a set differs in each process."""
    members = [Member(f"[{_key_text(key)}]", value) for key, value in list(mapping.items())]
    members.sort(key=lambda member: member.step)
    return Contents(" ".join(member.step for member in members), members)


def _own_contents(value: Pickled) -> Contents:
    """Read one of fastdeck's objects.

    An unseeded one has another seed in each process, so it counts by its cards alone.
    """
    state = value.__reduce__()[2]
    is_seeded = state.get("is_seeded", True)
    seed = getattr(value, "seed", None) if is_seeded else None
    if isinstance(value, Dealer):
        setup, _, _ = parts_of(value)
        position = value.position if is_seeded else False
        state = {"known": setup.known.state(), "seed": seed, "position": position}
    elif isinstance(value, Deck):
        state = {
            "cards": np.sort(value.cards) if seed is None else value.cards,
            "labels": value.labels,
            "seed": seed,
            "position": None if seed is None else value.position,
        }
    elif not is_seeded:
        state = {"deck": state["stock"], "cut": state["cut"]}
    return Contents(type(value).__name__, _mapping_contents(state).members)


def _partial_contents(partial: functools.partial[object]) -> Contents:
    members = [Member("", partial.func)]
    for place, argument in enumerate(partial.args):
        members.append(Member(f"[{place}]", argument, f"argument {place + 1} of a partial"))
    for name, option in sorted(partial.keywords.items()):
        members.append(Member(f"[{name}]", option, name))
    return Contents("partial", members)


def _table_contents(table: object) -> Contents:
    """Read a frame, a column or a tensor, with any labels that it has."""
    members = [Member("", np.asarray(table))]
    for name in ("columns", "index"):
        labels = getattr(table, name, None)
        if isinstance(labels, Iterable):
            members.append(Member(f".{name}", list(labels)))
    return Contents("table", members)


def contents_of(value: object) -> Contents | None:
    """Read plain data, arrays, wrappers and fastdeck's own objects. Anything else gives None."""
    if isinstance(value, Card):
        return Contents(plain_text((int(value), value.label)))
    if isinstance(value, enum.Enum):
        return Contents("", [Member("", value.value)])
    if isinstance(value, np.generic) and value.dtype.kind in "biufSU":
        return Contents(_key_text(value))
    if isinstance(value, tuple(_SCALARS)):
        return Contents(plain_text(value))
    if isinstance(value, numbers.Number | np.dtype):
        return Contents(str(value))
    if isinstance(value, np.ndarray | np.generic | array.array | bytearray | memoryview):
        return _array_contents(np.asarray(value))
    if isinstance(value, list | tuple | deque):
        return _sequence_contents(value)
    if isinstance(value, set | frozenset):
        return _sequence_contents(sorted(value, key=_key_text))
    if isinstance(value, _MAPPINGS):
        return _mapping_contents(value)
    if isinstance(value, np.random.SeedSequence):
        return Contents(plain_text(seed_state(value)))
    if isinstance(value, Pickled):
        return _own_contents(value)
    if isinstance(value, functools.partial):
        return _partial_contents(value)
    if isinstance(value, MethodType):
        return Contents("method", [Member("", value.__func__), Member("@", value.__self__, "self")])
    if isinstance(value, property):
        return Contents("", [Member("", value.fget)])
    if isinstance(value, functools.cached_property):
        return Contents("", [Member("", value.func)])
    return None


def installed_contents(value: object) -> Contents:
    """Read an object of another package. Most, such as a logger or a file, hold nothing."""
    kind = type(value)
    package = kind.__module__.partition(".")[0]
    wrapped = getattr(value, "__wrapped__", None) if callable(value) else None
    if isinstance(value, classmethod) or wrapped is not None:  # as Numba and lru_cache wrap
        function = wrapped or getattr(value, "__func__", None)
        return Contents("wrapper", [Member("", function)])
    if isinstance(value, SimpleNamespace) or (package, kind.__name__) == ("argparse", "Namespace"):
        return Contents("namespace", attributes_of(value))
    if package == "numba" and isinstance(value, Mapping):
        return _mapping_contents(value)
    if package == "numba" and isinstance(value, Iterable):
        return _sequence_contents(value)
    if hasattr(kind, "__array__"):
        with contextlib.suppress(TypeError, ValueError, RuntimeError):  # as for a tensor on a GPU
            return _table_contents(value)
    if package == "operator":
        return Contents(repr(value))
    owner = getattr(value, "__self__", None) if inspect.isbuiltin(value) else None
    members = [] if owner is None or inspect.ismodule(owner) else [Member("@", owner)]
    is_named = inspect.isroutine(value) or isinstance(value, np.ufunc)
    return Contents(getattr(value, "__name__", "") if is_named else "", members)
