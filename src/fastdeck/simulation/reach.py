"""Everything that a user's functions can reach: their code, and each value that it can see."""

import hashlib
import platform
import random
import sys
from collections import defaultdict, deque
from collections.abc import Iterable, Mapping
from types import CodeType, FunctionType, ModuleType
from typing import NamedTuple

import numpy as np

from fastdeck.dealing.dealer import Dealer
from fastdeck.decks.deck import Deck
from fastdeck.decks.shoes import Shoes
from fastdeck.simulation.code_marks import code_marks, free_variables
from fastdeck.simulation.contents import (
    Contents,
    Member,
    attributes_of,
    contents_of,
    installed_contents,
    is_installed,
)

PYTHON = f"{platform.python_implementation()} {platform.python_version()}"
_MOST_PARTS = 5000  # past this, and in a large collection, values are lumped together
_LARGE = 64
_SOURCES = (Dealer, Deck, Shoes, np.random.Generator, np.random.RandomState, random.Random)
_IMMUTABLE = (type(None), int, float, complex, str, bytes, tuple, frozenset, np.generic)
_UNCALLED = {"__repr__", "__str__", "__annotate__", "__annotate_func__", "__replace__"}


class Part(NamedTuple):
    """One value or one function's code. Checkpoints hold the fields by position."""

    place: tuple[str, ...]  # the steps that lead to it
    name: str
    digest: str
    outline: str  # a digest that is the same on every Python
    is_written: bool = False  # the functions themselves change it


class _Entry:
    """A part whose digests are still being made."""

    def __init__(self, place: tuple[str, ...], name: str) -> None:
        self.place = place
        self.name = name
        self.digest = hashlib.sha256()
        self.outline = hashlib.sha256()
        self.is_lumped = False  # the values that it holds are added to it, and are not parts

    def add(self, text: str, outline: str | None = None) -> None:
        self.digest.update(f"{text}\n".encode(errors="replace"))
        self.outline.update(f"{text if outline is None else outline}\n".encode(errors="replace"))

    def part(self) -> Part:
        return Part(self.place, self.name, self.digest.hexdigest(), self.outline.hexdigest())


class Reach:
    """Walks from some named functions to all that they can reach, outside installed packages.

    `parts` lists what it found, and `sources` each source of randomness, by its name.
    """

    def __init__(self, functions: Mapping[str, object]) -> None:
        self.sources: list[tuple[str, object]] = []
        self._entries: list[_Entry] = []
        self._waiting: deque[tuple[object, _Entry]] = deque()
        self._seen: dict[int, tuple[object, str]] = {}  # which keeps each id in use
        # Of a module or a class, only the attributes that some code names are followed.
        self._attributes: set[str] = set()
        self._namespaces: list[tuple[dict[str, object], _Entry]] = []
        self._own_package: str | None = None
        for name, function in functions.items():
            self._begin(function, (name,), f"the {name}" if name == "statistic" else f"{name}=")
        while self._waiting:
            while self._waiting:
                self._visit(*self._waiting.popleft())
            self._follow_attributes()
        self.parts = [entry.part() for entry in self._entries]

    def _begin(self, value: object, place: tuple[str, ...], name: str) -> None:
        self._entries.append(_Entry(place, name))
        self._waiting.append((value, self._entries[-1]))

    def _follow(self, members: Iterable[Member], entry: _Entry) -> None:
        listed = list(members)
        is_code = any(member.name for member in listed)
        if (len(listed) > _LARGE and not is_code) or len(self._entries) > _MOST_PARTS:
            entry.is_lumped = True
        for member in listed:
            if entry.is_lumped:
                self._waiting.append((member.value, entry))
            else:
                name = member.name or entry.name + member.step.lstrip("@")
                self._begin(member.value, (*entry.place, member.step), name)

    def _follow_attributes(self) -> None:
        for unfollowed, entry in self._namespaces:
            named = sorted(self._attributes & unfollowed.keys())
            members = [Member(f".{name}", unfollowed.pop(name), name) for name in named]
            self._follow(members, entry)

    def _is_installed(self, namespace: Mapping[str, object]) -> bool:
        """The statistic's own package counts even if the user has installed it."""
        package = str(namespace.get("__name__")).partition(".")[0]
        return package != self._own_package and is_installed(namespace)

    def _is_installed_class(self, kind: type) -> bool:
        module = sys.modules.get(kind.__module__)
        return module is not None and self._is_installed(vars(module))

    def _visit(self, value: object, entry: _Entry) -> None:
        if not isinstance(value, _IMMUTABLE):
            if id(value) in self._seen:
                entry.add(self._seen[id(value)][1], outline="again")
                return
            self._seen[id(value)] = value, str(entry.place)
        if isinstance(value, _SOURCES):
            self.sources.append((entry.name, value))
        if isinstance(value, FunctionType):
            contents = self._function_contents(value, entry)
        elif isinstance(value, ModuleType):
            contents = self._module_contents(value, entry)
        elif isinstance(value, type):
            contents = self._class_contents(value, entry)
        else:
            contents = self._object_contents(value)
        entry.add(contents.text)
        self._follow(contents.members, entry)

    def _object_contents(self, value: object) -> Contents:
        contents = contents_of(value)
        if self._is_installed_class(type(value)):
            return contents or installed_contents(value)
        text, members = contents or Contents("object")
        return Contents(
            text, [*members, *attributes_of(value), Member("@", type(value), "a class")]
        )

    def _module_contents(self, module: ModuleType, entry: _Entry) -> Contents:
        if self._is_installed(vars(module)):
            return Contents(module.__name__)
        names = {name: value for name, value in vars(module).items() if not name.startswith("__")}
        self._namespaces.append((names, entry))
        return Contents("module")

    def _class_contents(self, kind: type, entry: _Entry) -> Contents:
        if self._is_installed_class(kind):
            return Contents(kind.__name__)
        names: dict[str, object] = {}
        for base in reversed(kind.__mro__):
            if not self._is_installed_class(base):
                names |= vars(base)
        special = {name: names.pop(name) for name in sorted(names) if name.startswith("__")}
        self._namespaces.append((names, entry))
        # A dataclass's generated methods differ between Pythons, and say no more than its fields.
        methods = [
            Member(f".{name}", method, name)
            for name, method in special.items()
            if name == "__call__" or (name not in _UNCALLED and _is_from_source(method))
        ]
        bases = [Member(f"@{k}", base, "a class") for k, base in enumerate(kind.__bases__)]
        return Contents("class", [*methods, *bases])

    def _function_contents(self, function: FunctionType, entry: _Entry) -> Contents:
        wrapped = getattr(function, "__wrapped__", None)
        package = str(function.__globals__.get("__name__")).partition(".")[0]
        is_library = package in sys.stdlib_module_names or package in ("fastdeck", "numpy", "numba")
        if self._own_package is None and wrapped is None and not is_library:
            self._own_package = package
        if self._is_installed(function.__globals__):
            return (
                Contents("installed", [Member("", wrapped)])
                if wrapped
                else Contents(function.__name__)
            )
        marks = code_marks(function.__code__)
        entry.add("\n".join(marks.steps), outline=" ".join(sorted(marks.outline)))
        self._attributes |= marks.attributes
        members = _defaults(function) + _closure(function)
        for place, name in enumerate(marks.globals):
            if name in function.__globals__:
                members.append(Member(f"global {place}", function.__globals__[name], name))
            else:
                entry.add(name, outline="")  # a built-in, such as `min`
        for name in marks.imports:
            package = name.partition(".")[0]
            members += [
                Member(f"import {k}", sys.modules.get(k), k) for k in sorted({package, name})
            ]
        return Contents("function", members + attributes_of(function))


def _is_from_source(method: object) -> bool:
    return isinstance(method, FunctionType) and method.__code__.co_filename != "<string>"


def _defaults(function: FunctionType) -> list[Member]:
    code: CodeType = function.__code__
    defaults = function.__defaults__ or ()
    names = code.co_varnames[code.co_argcount - len(defaults) : code.co_argcount]
    given = dict(zip(names, defaults, strict=False)) | (function.__kwdefaults__ or {})
    return [
        Member(f"default {place}", given[name], name)
        for place, name in enumerate(code.co_varnames)
        if name in given
    ]


def _closure(function: FunctionType) -> list[Member]:
    cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
    members = []
    for place, name in enumerate(free_variables(function.__code__)):
        try:
            members.append(Member(f"cell {place}", cells[name].cell_contents, name))
        except ValueError:  # the variable has no value yet
            continue
    return members


def with_writes(before: list[Part], after: list[Part]) -> list[Part]:
    """Return `after`, and mark what differs from `before`, or was marked there, as written."""
    was = {part.place: part for part in before}

    def is_written(part: Part) -> bool:
        earlier = was.get(part.place)
        return earlier is not None and (earlier.is_written or earlier.digest != part.digest)

    return [part._replace(is_written=is_written(part)) for part in after]


def _without_writes(parts: list[Part], others: list[Part], key: str) -> dict[object, list[Part]]:
    """Group by `key` the parts that neither run writes. What a written collection holds counts
    only if both runs have it, since a cache holds more or less."""
    written = {getattr(part, key) for part in parts + others if part.is_written}
    written_places = {part.place for part in parts if getattr(part, key) in written}
    in_both = {getattr(part, key) for part in others}
    groups = defaultdict(list)
    for part in parts:
        is_held = any(part.place[:depth] in written_places for depth in range(len(part.place)))
        if getattr(part, key) not in written and (getattr(part, key) in in_both or not is_held):
            groups[getattr(part, key)].append(part)
    return groups


def first_change(then: list[Part], now: list[Part], is_same_python: bool) -> str | None:
    """Name something that differs. Another Python orders code otherwise, so it goes by names."""
    key = "place" if is_same_python else "name"
    earlier = _without_writes(then, now, key)
    later = _without_writes(now, then, key)

    def digests(parts: list[Part]) -> list[str]:
        return sorted(part.digest if is_same_python else part.outline for part in parts)

    for each in (*later, *earlier):
        if digests(earlier.get(each, [])) != digests(later.get(each, [])):
            return (later.get(each) or earlier[each])[0].name
    return None
