"""One shape for every pickle: a versioned dict of plain values."""

import copyreg
from typing import Any, TypeVar

from fastdeck.errors import InputError

FORMAT = 1

Class = TypeVar("Class", bound=type)


def public(kind: Class) -> Class:
    """Have pickles name the class as fastdeck.Name, so that its file is free to move."""
    kind.__module__ = "fastdeck"
    return kind


class Pickled:
    """A base for classes that users store. A subclass's name and state must stay readable."""

    __slots__ = ()

    def __init_subclass__(cls) -> None:
        """Give each of fastdeck's own subclasses its public path."""
        if cls.__module__.startswith("fastdeck."):  # and not a user's own
            public(cls)

    def _state(self) -> dict[str, object]:
        """Return all that a pickle holds, as plain values."""
        raise NotImplementedError

    def _restore(self, state: dict[str, Any]) -> None:
        """Set up a blank object from the `_state` of this release or an earlier one."""
        raise NotImplementedError

    def __reduce__(self) -> tuple[Any, ...]:
        """Return what `pickle` stores."""
        make = copyreg.__newobj__  # type: ignore[attr-defined]
        return make, (type(self),), {"format": FORMAT, **self._state()}

    def __setstate__(self, state: dict[str, object]) -> None:
        """Restore what `pickle` stored, unless it has a later format."""
        if state["format"] != FORMAT:
            raise InputError(f"this pickle has format {state['format']}: upgrade fastdeck")
        self._restore(state)


def blank(kind: type[Pickled]) -> Pickled:
    """Return an object with no state yet. The pickles of earlier releases call this."""
    return kind.__new__(kind)
