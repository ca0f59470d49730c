"""Everything that a user's functions can reach: their code, and each value that it can see."""

import hashlib
import platform
import random
import sys
from collections import deque
from collections.abc import Iterable, Mapping
from types import FunctionType, ModuleType
from typing import NamedTuple

import numpy as np

from fastdeck.dealing.dealer import Dealer
from fastdeck.decks.deck import Deck
from fastdeck.decks.shoes import Shoes
from fastdeck.simulation.code_marks import code_marks, free_variables
from fastdeck.simulation.contents import (
    LIBRARIES,
    Contents,
    Member,
    attributes_of,
    contents_of,
    installed_contents,
    is_installed,
    package_of,
)
from fastdeck.simulation.parts import Part

PYTHON = f"{platform.python_implementation()} {platform.python_version()}"
_MOST_PARTS = 5000  # past this, and in a large collection, values are lumped together
_LARGE = 64  # members
_SOURCES = (Dealer, Deck, Shoes, np.random.Generator, np.random.RandomState, random.Random)
_IMMUTABLE = (type(None), int, float, complex, str, bytes, tuple, frozenset, np.generic)
_UNCALLED = {"__repr__", "__str__", "__annotate__", "__annotate_func__", "__replace__"}


class Source(NamedTuple):
    """A source of randomness that the functions can reach."""

    name: str
    value: object


class _Entry:
    """A part whose digests are still being made."""

    def __init__(self, place: tuple[str, ...], name: str) -> None:
        self.place = place
        self.name = name
        self.digest = hashlib.sha256()
        self.outline = hashlib.sha256()
        self.is_lumped = False  # the values that it holds are added to it, and are not parts

    def add(self, text: str, outline: str | None = None) -> None:
        """Add a line to both digests. An `outline` stands for it in the one for every Python."""
        self.digest.update(f"{text}\n".encode(errors="replace"))
        self.outline.update(f"{text if outline is None else outline}\n".encode(errors="replace"))

    def part(self) -> Part:
        """Return the finished part."""
        return Part(self.place, self.name, self.digest.hexdigest(), self.outline.hexdigest())


class Reach:
    """A walk from some named functions to all that they can reach, outside installed packages.

    `parts` lists what it found, and `sources` each source of randomness.
    """

    def __init__(self, functions: Mapping[str, object]) -> None:
        self.sources: list[Source] = []
        self._entries: list[_Entry] = []
        self._waiting: deque[tuple[object, _Entry]] = deque()
        self._first_places: dict[int, str] = {}  # where each value was first met, by its id
        self._seen: list[object] = []  # which keeps each of those ids in use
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
        """Make a value a part of its own, to be visited later."""
        entry = _Entry(place, name)
        self._entries.append(entry)
        self._waiting.append((value, entry))

    def _follow(self, members: Iterable[Member], entry: _Entry) -> None:
        """Queue what a value holds: as parts of their own, or else lumped into its `entry`."""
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
        """Queue the attributes of modules and classes that the code so far has named."""
        for unfollowed, entry in self._namespaces:
            named = sorted(self._attributes & unfollowed.keys())
            members = [Member(f".{name}", unfollowed.pop(name), name) for name in named]
            self._follow(members, entry)

    def _is_installed(self, namespace: Mapping[str, object]) -> bool:
        """Say whether a module is installed. The statistic's own package never counts as that."""
        return package_of(namespace) != self._own_package and is_installed(namespace)

    def _is_installed_class(self, kind: type) -> bool:
        module = sys.modules.get(kind.__module__)
        return module is not None and self._is_installed(vars(module))

    def _visit(self, value: object, entry: _Entry) -> None:
        """Add a value to its entry, and queue what it holds."""
        if not isinstance(value, _IMMUTABLE):
            if id(value) in self._first_places:
                entry.add(self._first_places[id(value)], outline="again")
                return
            self._first_places[id(value)] = str(entry.place)
            self._seen.append(value)
        if isinstance(value, _SOURCES):
            self.sources.append(Source(entry.name, value))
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
            return installed_contents(value) if contents is None else contents
        if contents is None:
            contents = Contents("object")
        own_class = Member("@", type(value), "a class")
        return Contents(contents.text, [*contents.members, *attributes_of(value), own_class])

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
        bases = [Member(f"@{place}", base, "a class") for place, base in enumerate(kind.__bases__)]
        return Contents("class", [*methods, *bases])

    def _function_contents(self, function: FunctionType, entry: _Entry) -> Contents:
        wrapped = getattr(function, "__wrapped__", None)
        package = package_of(function.__globals__)
        is_library = package in sys.stdlib_module_names or package in LIBRARIES
        if self._own_package is None and wrapped is None and not is_library:
            self._own_package = package
        if self._is_installed(function.__globals__):
            if wrapped:
                return Contents("installed", [Member("", wrapped)])
            return Contents(function.__name__)
        marks = code_marks(function.__code__)
        entry.add("\n".join(marks.steps), outline=" ".join(sorted(marks.outline)))
        self._attributes |= marks.attributes
        members = _defaults(function) + _closure(function)
        for place, name in enumerate(marks.globals):
            if name in function.__globals__:
                members.append(Member(f"global {place}", function.__globals__[name], name))
            else:
                entry.add(name, outline="")  # a built-in, such as `min`
        return Contents("function", members + _imported(marks.imports) + attributes_of(function))


def _imported(imports: list[str]) -> list[Member]:
    """List the modules that a function imports itself, each with its top package."""
    members = []
    for imported in imports:
        package = imported.partition(".")[0]
        for name in sorted({package, imported}):
            members.append(Member(f"import {name}", sys.modules.get(name), name))
    return members


def _is_from_source(method: object) -> bool:
    return isinstance(method, FunctionType) and method.__code__.co_filename != "<string>"


def _defaults(function: FunctionType) -> list[Member]:
    """List the default values of a function's arguments."""
    code = function.__code__
    defaults = function.__defaults__ or ()
    names = code.co_varnames[code.co_argcount - len(defaults) : code.co_argcount]
    given = dict(zip(names, defaults, strict=False)) | (function.__kwdefaults__ or {})
    return [
        Member(f"default {place}", given[name], name)
        for place, name in enumerate(code.co_varnames)
        if name in given
    ]


def _closure(function: FunctionType) -> list[Member]:
    """List the values that a function takes from the functions around it."""
    cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
    members = []
    for place, name in enumerate(free_variables(function.__code__)):
        try:
            members.append(Member(f"cell {place}", cells[name].cell_contents, name))
        except ValueError:  # the variable has no value yet
            continue
    return members
