"""Handing out deal numbers, so that threads which share a dealer never get the same deal."""

from typing import Self

from fastdeck._support.checks import DEAL_NUMBERS, past_the_last_deal
from fastdeck.dealing.cursor import Cursor


class Reservation:
    """The deal numbers that one call takes. If the call fails they are given back, as far as
    no other thread has dealt since."""

    def __init__(self, cursor: Cursor) -> None:
        self._cursor = cursor
        self._start = 0
        self._stop = -1

    def take(self, n: int) -> int:
        """Take the next `n` deal numbers, and return the first."""
        start = self._cursor.take(n, DEAL_NUMBERS)
        if start is None:
            raise past_the_last_deal(self._cursor.position, n)
        if start != self._stop:
            self._start = start
        self._stop = start + n
        return start

    def keep_only_to(self, stop: int) -> None:
        """Give back the numbers from `stop` on."""
        self._cursor.give_back(stop, self._stop)
        self._stop = stop

    def left(self) -> int:
        """Return how many deal numbers there still are."""
        return DEAL_NUMBERS - self._cursor.position

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, error: object, traceback: object) -> None:
        if kind is not None:
            self._cursor.give_back(self._start, self._stop)
