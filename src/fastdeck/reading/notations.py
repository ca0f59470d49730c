"""Reads a piece of a file that should hold only cards, by name or by number."""

import re
from collections.abc import Mapping, Sequence
from types import MappingProxyType

from fastdeck._support.blanks import is_blank
from fastdeck._support.checks import brief
from fastdeck.cards.names import PACK, UNKNOWN, UNKNOWN_BYTE, Labels, name_of
from fastdeck.cards.notation import SEPARATORS, read_text
from fastdeck.errors import InputError
from fastdeck.export.csv_file import guarded

MOST_REMEMBERED = 100_000
_LONGEST_REMEMBERED = 63  # characters
GIVE_LABELS = "(a deck with names of its own needs labels=, deck= or --deck)"
SAVE_AS_UTF8 = "(the encoding cannot be read: save the file as UTF-8)"
CARD = "[2-9TJQKA][cdhs]"
_PLAIN = {name_of(card): card for card in range(PACK)}
_LETTER = rf"[^\s{re.escape(SEPARATORS)}{{}}<>=:*`\x1a]"
# Cards that do not show word by word: those run together with a slip, and long names.
_HIDDEN = rf"\b(?:{CARD}[2-9TJQKA]\w|[2-9TJQKA]\w{CARD})|(?i: of (?:club|diamond|heart|spade))"
_NUMBER = r"('?)(\d{1,9}(?:\.\d*)?(?:[eE][+-]?\d\d?)?)\1"


class Notation(dict[str, bytes]):
    """``notation[text]`` reads the text and remembers its cards. Anything else gives b""."""

    word = re.compile(f"{_LETTER}+")
    extra_names: Mapping[str, bytes] = MappingProxyType({})  # which are never forgotten

    def read(self, text: str) -> list[int]:
        """Read the cards, or raise an error that names the word at fault."""
        try:
            return [_PLAIN[word] for word in text.split()]
        except KeyError:
            pass
        if is_blank(text):  # even "-", which elsewhere is an unknown bridge hand
            return []
        return read_text(re.sub(r"[{}<>=*`\x1a]", " ", text))

    def __missing__(self, text: str) -> bytes:
        if len(self) > MOST_REMEMBERED:
            self.clear()
        try:
            cards = self.extra_names.get(text) or bytes(self.read(text))
        except InputError:
            cards = b""
        if len(text) <= _LONGEST_REMEMBERED:
            self[text] = cards
        return cards

    def fault(self, text: str) -> str:
        """Say why the text gave no cards."""
        try:
            self.read(text)
        except InputError as error:
            if "\0" in text or "\ufffd" in text:
                return f"{error} {SAVE_AS_UTF8}"
            return str(error)
        return f"{brief(text.strip())} has no card" if text.strip() else "it has no card"

    def is_cards(self, text: str) -> bool:
        """Say whether it is cards alone. Marks such as x and ? could be, but are not enough."""
        return bool(self[text].strip(UNKNOWN_BYTE) or (self[text] and "??" in text))

    def holds_a_card(self, text: str) -> bool:
        """Say whether any part of it is a card."""
        return any(map(self.is_cards, self.word.findall(text))) or bool(re.search(_HIDDEN, text))


class OwnNames(Notation):
    """The notation of a deck's own names, as they were given or as a spreadsheet holds them."""

    def __init__(self, labels: Sequence[str]) -> None:
        self.labels = labels
        self._codes = {"??": UNKNOWN}
        folded = [label.lower() for label in labels]
        for code, label in enumerate(labels):
            if folded.count(folded[code]) == 1:
                self._codes[folded[code]] = code
            self._codes[re.sub("\r\n?", "\n", guarded(label))] = code
        self._codes.update({label: code for code, label in enumerate(labels)})
        longest_first = sorted(filter(None, self._codes), key=len, reverse=True)
        any_name = "|".join(map(re.escape, longest_first))
        self.word = re.compile(rf"(?i:{any_name})(?!{_LETTER}|:)|{_LETTER}+:?")

    def read(self, text: str) -> list[int]:
        """Read the names, in any case that leaves no doubt, or name the word at fault."""
        codes = self._codes
        cards = []
        for word in self.word.findall(text):
            name = word if word in codes else word.lower()
            if name not in codes:
                raise InputError(
                    f"{brief(word)} is not one of this deck's cards, {brief(self.labels)}"
                )
            cards.append(codes[name])
        return cards


class Numbers(Notation):
    """The notation of cards as numbers.

    `dashes` part them only if the user has said that they are cards, and so not a date.
    """

    def __init__(self, dashes: bool = False) -> None:
        self._dashes = dashes

    def read(self, text: str) -> list[int]:
        """Read the numbers, or raise an error that names the word at fault."""
        if self._dashes:
            text = re.sub(r"(?<=\d) ?- ?(?=\d)", " ", text)
        cards = []
        for word in re.findall(r'[^\s,;|\[\]()"\u200b\x1a]+', text):
            match = re.fullmatch(_NUMBER, word)
            number = float(match[2]) if match else None
            if number is None or not number.is_integer() or number >= UNKNOWN:
                raise InputError(f"{brief(word)} is not a card's number, from 0 to {UNKNOWN - 1}")
            cards.append(int(number))
        return cards


def names_for(labels: Labels) -> Notation:
    """Return the reader for a deck's names."""
    return Notation() if labels is None else OwnNames(labels)
