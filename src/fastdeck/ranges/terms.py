"""Splits a range's text into terms and their weights, whatever the size of its hands."""

import re
from collections.abc import Callable, Iterator
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from fastdeck._support.checks import brief
from fastdeck._support.warning import warn
from fastdeck.errors import InputError
from fastdeck.ranges.combos import WHOLE

Term: TypeAlias = tuple[str, int]  # its hands, and their weight in millionths

NUMBER = r"(?:\d{1,9}(?:\.\d{0,30})?|\.\d{1,30})(?:e[+-]?\d{1,3})?"
_TOKEN = rf"""[\s,;\ufeff]+
    | \[(?P<open>{NUMBER})\] | \[/(?P<close>{NUMBER})\]
    | (?P<group>{NUMBER})(?P<percent>%)?\s?\( | (?P<end>\))
    | (?P<hands>top\s{NUMBER}% | [^\s,;:@\[\]()]+(?:\s-\s[^\s,;:@\[\]()]+)?)
      (?:\s?:\s?(?P<fraction>{NUMBER})(?P<sign>%)? | \s?@\s?(?P<at>{NUMBER})%?)?
      (?=[\s,;\[)]|$)"""
# A weight that would be in bounds if its comma were a decimal point.
_DECIMAL_COMMA = r"""(?: :\s?(?=0,) | :\s?(?=\d\d?,\d{1,30}%) | @\s?
      | (?<![\w.])(?=0,\d{1,30}\(|\d\d?,\d%\s?\() | \[ )
    (\d\d?,\d{1,30})(?![\w.+:@-]|\s[-:@])"""


def _weight(number: str, whole: int, term: str) -> int:
    if float(number) > whole:
        raise InputError(f"{brief(term)}: a weight must be from 0 to {whole}")
    return round(float(number) / whole * WHOLE)


def _terms(text: str) -> Iterator[Term]:
    groups: list[tuple[str, int]] = []  # what closes each open group, and its weight
    token, at = re.compile(_TOKEN, re.VERBOSE | re.IGNORECASE), 0
    while at < len(text):
        match = token.match(text, at)
        if match is None:
            raise InputError(f"cannot read the range from {brief(text[at:])} on")
        term, at = match[0], match.end()
        if number := match["open"] or match["group"]:
            if groups:
                raise InputError(f"{brief(term)} opens a weighted group inside another")
            weight = _weight(number, 100 if match["open"] or match["percent"] else 1, term)
            groups.append((f"[/{number}]" if match["open"] else ")", weight))
        elif match["close"] or match["end"]:
            if not groups or groups.pop()[0] != term:
                raise InputError(f"{brief(term)} closes nothing in the range")
        elif match["hands"]:
            weight = groups[0][1] if groups else WHOLE
            if number := match["fraction"] or match["at"]:
                if groups:
                    raise InputError(f"{brief(term)} has a weight inside a weighted group")
                weight = _weight(number, 100 if match["at"] or match["sign"] else 1, term)
            yield match["hands"], weight
    if groups:
        raise InputError(f"the range lacks its closing {groups[0][0]!r}")


def read_range(
    text: str, weigh: Callable[[Iterator[Term]], NDArray[np.uint32]]
) -> NDArray[np.uint32]:
    """The weight of every hand, as `weigh` finds it from the terms."""
    comma = re.search(_DECIMAL_COMMA, text, re.VERBOSE) if "," in text else None
    advice = f"write {comma[1].replace(',', '.')} if {comma[1]} is one weight" if comma else ""
    try:
        weights = weigh(_terms(text))
    except InputError as error:
        raise (InputError(f"{error}; {advice}") if comma else error) from None
    if comma:
        warn(
            f"the comma of {comma[1]} in {brief(text)} was taken to separate two terms: {advice}, "
            "or else put a space after the comma",
        )
    return weights
