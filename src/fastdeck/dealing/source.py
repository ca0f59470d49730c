"""Released pickles name this module."""

from typing import Any

from fastdeck._support.pickling import Pickled


class Source(Pickled):
    """How a pickled Dealer holds what is known and its seed."""

    def __init__(self, fields: dict[str, Any]) -> None:
        self.fields = fields

    def _state(self) -> dict[str, Any]:
        return self.fields

    def _restore(self, state: dict[str, Any]) -> None:
        self.fields = state
