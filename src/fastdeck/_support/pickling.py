"""One shape for every pickle: a versioned dict of plain values."""

from typing import Any

from fastdeck.errors import InputError

FORMAT = 1


class Pickled:
    """A subclass's module, name and state are stored by users, and must stay readable."""

    __slots__ = ()

    def _state(self) -> dict[str, Any]:
        raise NotImplementedError

    def _restore(self, state: dict[str, Any]) -> None:
        raise NotImplementedError

    def __reduce__(self) -> tuple[Any, ...]:
        return blank, (type(self),), {"format": FORMAT, **self._state()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if state["format"] != FORMAT:
            raise InputError(f"this pickle has format {state['format']}: upgrade fastdeck")
        self._restore(state)


def blank(kind: type[Pickled]) -> Pickled:
    return kind.__new__(kind)
