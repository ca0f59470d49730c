"""Splits a range's text into terms and their weights, whatever the size of its hands."""

import re
from collections.abc import Collection, Iterator, Mapping
from numbers import Real
from typing import NamedTuple, TypeAlias

from fastdeck._support.checks import brief
from fastdeck.errors import InputError, InputTypeError
from fastdeck.ranges.combos import WHOLE

# Its hands, and their weight in millionths. It is a plain pair, as a text may have very many.
Term: TypeAlias = tuple[str, int]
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


class _Group(NamedTuple):
    """Terms that share a weight, as in 0.5(AA, KK) or [50]AA, KK[/50]."""

    closer: str
    weight: int


def _weight(number: str, whole: int, term: str) -> int:
    """Read a weight as millionths. `whole` is 100 for a percentage, and otherwise 1."""
    if float(number) > whole:
        raise InputError(f"{brief(term)}: a weight must be from 0 to {whole}")
    if whole == 100 and 0 < float(number) < 1 and "%" not in term:
        raise InputError(
            f"{brief(term)} has a percentage below 1: write a share like AA:{number}, or a "
            f"percentage with its sign, like AA:{number}%"
        )
    return round(float(number) / whole * WHOLE)


def _with_weight(hands: str, weight: object) -> str:
    """Write one entry of a dict of terms and weights."""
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


def _refuse_decimal_comma(text: str) -> None:
    comma = re.search(_DECIMAL_COMMA, text, re.VERBOSE)
    if comma:
        number = comma[1]
        raise InputError(
            f"the comma of {number} in {brief(text)} has two readings: write "
            f"{number.replace(',', '.')} if {number} is one weight, or else put a space after "
            "the comma"
        )


def _opened_group(opener: re.Match[str]) -> _Group:
    number = opener["open"]
    if number:
        return _Group(f"[/{number}]", _weight(number, 100, opener[0]))
    whole = 100 if opener["percent"] else 1
    return _Group(")", _weight(opener["group"], whole, opener[0]))


def read_terms(text: str) -> Iterator[Term]:
    """Yield each term of a range's text, with its own weight or that of its group."""
    if "," in text:
        _refuse_decimal_comma(text)
    token = re.compile(_TOKEN, re.VERBOSE | re.IGNORECASE)
    group: _Group | None = None
    position = 0
    while position < len(text):
        match = token.match(text, position)
        if match is None:
            raise InputError(f"cannot read the range from {brief(text[position:])} on")
        term = match[0]
        position = match.end()
        if match["open"] or match["group"]:
            if group is not None:
                raise InputError(f"{brief(term)} opens a weighted group inside another")
            group = _opened_group(match)
        elif match["close"] or match["end"]:
            if group is None or group.closer != term:
                raise InputError(f"{brief(term)} closes nothing in the range")
            group = None
        elif match["hands"]:
            number = match["fraction"] or match["at"]
            if number is None:
                weight = WHOLE if group is None else group.weight
            elif group is None:
                whole = 100 if match["at"] or match["sign"] else 1
                weight = _weight(number, whole, term)
            else:
                raise InputError(f"{brief(term)} has a weight inside a weighted group")
            yield match["hands"], weight
    if group is not None:
        raise InputError(f"the range lacks its closing {group.closer!r}")
