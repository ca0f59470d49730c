"""One shape for every pickle: a versioned dict of plain values."""

import copyreg
from typing import Any, TypeVar

from fastdeck.errors import InputError

FORMAT = 1


Class = TypeVar("Class", bound=type)


def public(kind: Class) -> Class:
    """Pickles will name the class as fastdeck.Name, so that its file is free to move."""
    kind.__module__ = "fastdeck"
    return kind


class Pickled:
    """A subclass's name and state are stored by users, and must stay readable."""

    __slots__ = ()

    def __init_subclass__(cls) -> None:
        if cls.__module__.startswith("fastdeck."):  # and not a user's own
            public(cls)

    def _state(self) -> dict[str, Any]:
        raise NotImplementedError

    def _restore(self, state: dict[str, Any]) -> None:
        raise NotImplementedError

    def __reduce__(self) -> tuple[Any, ...]:
        make = copyreg.__newobj__  # type: ignore[attr-defined]
        return make, (type(self),), {"format": FORMAT, **self._state()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if state["format"] != FORMAT:
            raise InputError(f"this pickle has format {state['format']}: upgrade fastdeck")
        self._restore(state)


def blank(kind: type[Pickled]) -> Pickled:
    """The pickles of earlier releases call this."""
    return kind.__new__(kind)
