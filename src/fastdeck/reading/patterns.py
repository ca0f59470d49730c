"""Reads the cards that the user's pattern finds, and suggests a pattern for a refused file."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from fastdeck._support.checks import brief
from fastdeck.errors import InputError
from fastdeck.reading.columns import counts_rows
from fastdeck.reading.notations import CARD, Notation, Numbers, OwnNames
from fastdeck.reading.rows import Line, NumberedRow, RowStream, batched

_FORMS = (CARD, "(?i:(?:10|[2-9TJQKA])[cdhs♣♦♥♠])", r"(?:[2-9TJQKA]*\.){3}[2-9TJQKA]*")
_LONE_WORD = r"(?<![\w=])(?:\d+s|[Aa]s)\b"  # more often seconds or prose than a card


def read_pieces(rows: Iterable[tuple[int, list[str]]], names: Notation, unit: str) -> RowStream:
    """Each piece of a row must be cards: by name or by number, as the very first is."""

    def read() -> Iterator[NumberedRow]:
        notation, numbers = names, Numbers(dashes=True)
        for k, (number, texts) in enumerate(rows):
            if k == 0 and numbers[texts[0]] and not names[texts[0]]:
                notation, stream.spelling = numbers, "numbers"
            if not all(cards := [notation[text] for text in texts]):
                raise InputError(f"{unit} {number}: {notation.fault(texts[cards.index(b'')])}")
            yield number, b"".join(cards)

    stream = RowStream(batched(read()), unit, spelling="names")
    return stream


def read_matches(lines: Iterable[Line], names: Notation, pattern: re.Pattern[str]) -> RowStream:
    def rows() -> Iterator[tuple[int, list[str]]]:
        skipped = number = 0
        for number, line in lines:
            matches = [m for m in pattern.finditer(line.rstrip("\n").replace("\xa0", " ")) if m[0]]
            skipped += not matches
            for match in matches:
                yield number, [text for text in match.groups() or [match[0]] if text] or [""]
        if skipped == number:
            raise InputError(f"the pattern {brief(pattern.pattern)} matches no line")
        stream.notes.append(f"Skipped {skipped:,} lines that the pattern does not match.")

    stream = read_pieces(rows(), names, "line")
    return stream


def _for_names(lines: list[str], card: str) -> tuple[int, str]:
    """How many characters of cards it would read, and a group for each usual run of cards."""
    run = re.compile(rf"(?<!\w){card}(?:[^\w:]*{card})*(?!\w)")
    shapes = Counter[tuple[int, ...]]({(): 0})
    for line in lines:
        runs = [text for text in run.findall(line) if not re.fullmatch(_LONE_WORD, text)]
        shapes[tuple(len(re.findall(card, text)) for text in runs)] += len("".join(runs))
    sizes, found = shapes.most_common(1)[0]
    return found, "".join(rf"(?>.*?\b((?:{card}[^\w:]*?){{{size}}}))" for size in sizes)


def _for_numbers(lines: list[str], gap: str) -> str:
    """One group for the longest run of numbers, without any that counts the rows."""
    run = re.compile(rf"(?<![\w/:.-])\d\d?(?:{gap}+\d\d?)*(?![\w/:-])")
    rows = [re.findall(r"\d+", max(runs, key=len)) for runs in map(run.findall, lines) if runs]
    if not rows:
        return ""
    size = Counter(map(len, rows)).most_common(1)[0][0]
    size -= size > 1 and counts_rows([int(row[0]) for row in rows if len(row) == size])
    return rf".*\b((?:\d\d?\b{gap}*){{{size}}})" if size > 1 else r"^\W*(\d+)\W*$"


def advice(lines: list[str], names: Notation) -> str:
    """The end of a refusal. It only suggests, and so it may guess."""
    forms: Iterable[str] = _FORMS
    if isinstance(names, OwnNames):
        longest_first = sorted(names.labels, key=len, reverse=True)
        forms = [f"(?:{'|'.join(map(re.escape, longest_first))})".replace("'", r"\x27")]
    lines = [line[:2000] for line in lines]
    pattern = max((_for_names(lines, form) for form in forms), key=lambda found: found[0])[1]
    pattern = pattern and f"^{pattern}"
    pattern = pattern or _for_numbers(lines, r"[\s,;]") or _for_numbers(lines, "-")
    return f"; to read only what matches, try pattern=r'{pattern}'" if pattern else ""
