"""Splits a range's text into terms and their weights, whatever the size of its hands."""

import re
from collections.abc import Collection, Iterator, Mapping
from numbers import Real
from typing import TypeAlias

from fastdeck._support.checks import brief
from fastdeck.errors import InputError, InputTypeError
from fastdeck.ranges.combos import WHOLE

Term: TypeAlias = tuple[str, int]  # its hands, and their weight in millionths
Terms: TypeAlias = str | Collection[str] | Mapping[str, float]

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
    if whole == 100 and 0 < float(number) < 1 and "%" not in term:
        raise InputError(
            f"{brief(term)} has a percentage below 1: write a share like AA:{number}, or a "
            f"percentage with its sign, like AA:{number}%"
        )
    return round(float(number) / whole * WHOLE)


def _with_weight(hands: str, weight: object) -> str:
    if not isinstance(weight, Real) or not 0 <= float(weight) <= 1:
        raise InputError(f"the weight of {brief(hands)} must be from 0 to 1, not {brief(weight)}")
    return hands if weight == 1 else f"{float(weight):.6g}({hands})"


def joined_terms(terms: Terms) -> str:
    """Write a list of terms, or a dict of terms and weights, as one text."""
    if isinstance(terms, str):
        return terms
    is_listed = isinstance(terms, Collection) and getattr(terms, "ndim", 1) == 1
    if not (is_listed and all(isinstance(term, str) for term in terms)):
        raise InputTypeError(
            "a range must be text, a list of terms or a dict of terms and weights, not "
            f"{brief(terms)}; for cards, use Range.from_combos"
        )
    if isinstance(terms, Mapping):
        return ", ".join(_with_weight(hands, weight) for hands, weight in terms.items())
    return ", ".join(sorted(terms) if isinstance(terms, set | frozenset) else terms)


def read_terms(text: str) -> Iterator[Term]:
    if "," in text and (comma := re.search(_DECIMAL_COMMA, text, re.VERBOSE)):
        raise InputError(
            f"the comma of {comma[1]} in {brief(text)} has two readings: write "
            f"{comma[1].replace(',', '.')} if {comma[1]} is one weight, or else put a space after "
            "the comma"
        )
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
