"""Reads text with one deal or deck a line: plain lines, CSV, JSON lines and logs."""

import itertools
import re
from collections.abc import Iterable, Iterator

from fastdeck._support.checks import brief
from fastdeck.cards.names import UNKNOWN, Labels, name_of
from fastdeck.cards.notation import Word
from fastdeck.errors import InputError
from fastdeck.reading.rows import Line, NumberedRow, RowStream, batched
from fastdeck.reading.selection import SAY_WHERE
from fastdeck.reading.text.line_layout import LineLayout, cards_of, other_words
from fastdeck.reading.text.vocabulary import Vocabulary
from fastdeck.reading.text.words import GAPS, NUMBER, may_hold_a_card, notation_of

_SAMPLE_LINES, _SAMPLE_CHARACTERS = 100, 2**18
MOST_REMARKS = 30  # above the rows, and again below them
_MOST_QUOTED = 8
_LONGEST_LEARNT = 32
_BLANK = GAPS + " \t\n\xa0"
_OWN_HEADER = r"deal,.*_\d+"
COMMENT = re.compile(r"#(?!N/A|[A-Z/0]+[!?])")  # a spreadsheet's #REF! is not one


def _sample(lines: Iterator[Line]) -> list[Line]:
    sample, characters = [], 0
    for line in itertools.islice(lines, _SAMPLE_LINES):
        sample.append(line)
        characters += len(line[1])
        if characters > _SAMPLE_CHARACTERS and len(sample) > MOST_REMARKS:
            break
    return sample


def _records(lines: Iterator[Line], most: int) -> Iterator[Line]:
    """CSV quotes a name that has line breaks, and its row then takes up to `most` more lines."""
    for number, line in lines:
        parts, quotes = [line], line.count('"')
        for _, more in itertools.islice(lines, most * (quotes % 2)):
            parts.append(more)
            if (quotes := quotes + more.count('"')) % 2 == 0:
                break
        yield number, "".join(parts)


def _quoted(texts: list[str]) -> str:
    return ", ".join(texts[:_MOST_QUOTED]) + (" ..." if len(texts) > _MOST_QUOTED else "")


class TextRows:
    """`stream` has the rows. Its notes name whatever was skipped."""

    def __init__(self, lines: Iterator[Line], labels: Labels) -> None:
        self.stream = RowStream(iter(()), "line")
        if labels and any("\n" in label for label in labels):
            lines = _records(lines, 2**13)
        lines = self._without_comments(lines)
        sample = _sample(lines)
        texts = [line for _, line in sample]
        if not texts or re.fullmatch(_OWN_HEADER, texts[0].strip(_BLANK)):
            self.stream.width = len(re.findall(r'_\d+"?(?:,|$)', "".join(texts[:1])))
            if len(texts) < 2:
                return
            if labels is None and any(",#" in text for text in texts):  # cards without names
                labels = [name_of(card) for card in range(UNKNOWN)]
        notation = notation_of(texts[:: len(texts) // 12 + 1], labels)
        self._layout = layout = LineLayout(notation, texts)
        self.stream.spelling, self.stream.labelled_places = notation.spelling, layout.places
        self._headings: set[str] = set()  # files that were joined together repeat theirs
        self._word = notation.gaps and re.compile(rf"[^ \t\n{re.escape(notation.gaps)}]+")
        self._vocabulary = Vocabulary("", "", 0)
        if not layout.size:
            number, line = sample[len(sample) // 2]
            if "\0" in line:
                raise InputError(f"line {number} holds NUL bytes: save the file as UTF-8 text")
            hint = "; if the deck has names of its own, give them (deck=, --deck or labels=)"
            raise InputError(
                f"line {number}: found no card in {brief(line.strip())}{hint * (labels is None)}"
                f"; {SAY_WHERE}"
            )
        rows = sample[self._skip_headings(sample) :]
        for doubt in layout.doubts:
            self._note(doubt, True)
        for number, line in rows:
            if layout.fits(words := layout.split(line)):
                self._note_other_words(number, words)
                roles = "".join(map(self._role, self._plain_words(line, words)))
                if notation.gaps and roles:
                    self._vocabulary = Vocabulary(notation.gaps + " \t\n", roles, layout.size)
                else:
                    self._word = None
                break
        self.stream.batches = batched(self._rows(itertools.chain(rows, lines)), 4096)

    def _without_comments(self, lines: Iterable[Line]) -> Iterator[Line]:
        noted = False
        for numbered in lines:
            line = numbered[1]
            bare = line if line[0].isalnum() else line.lstrip(_BLANK).lstrip()
            if bare and not (bare[0] == "#" and COMMENT.match(bare)):
                yield numbered
            elif bare and not noted and (noted := may_hold_a_card(bare)):
                self._note(f"Skipped as a comment: line {numbered[0]}, and any like it.", True)

    def _note(self, note: str, doubtful: bool) -> None:
        self.stream.notes.append(note)
        self.stream.doubts += [note] * doubtful

    def _note_remarks(self, lines: list[Line], kind: str) -> None:
        quoted = [f"line {number} {brief(line.strip(_BLANK))}" for number, line in lines]
        if quoted:
            doubtful = any(may_hold_a_card(line) for _, line in lines)
            self._note(f"Skipped as {kind}: {_quoted(quoted)}.", doubtful)

    def _note_other_words(self, number: int, words: list[Word]) -> None:
        if others := [text for _, text in other_words(words)]:
            self._note(
                f"Skipped in line {number}, and at the same places in the other lines: "
                f"{_quoted(list(map(brief, others)))}.",
                any(not text[0].isdigit() for text in set(others) - self._layout.constant),
            )

    def _skip_headings(self, sample: list[Line]) -> int:
        count, numbered = 0, False
        for number, line in sample[:MOST_REMARKS]:
            words = self._layout.split(line)
            chance = None if numbered else self._layout.chance_of_header(words)
            columns = chance is not None and chance < 1e-3
            if chance is not None and chance > 1e-6:
                taken = "skipped" if columns else "read as a deal"
                self._note(f"Line {number} could be a header or a deal, and was {taken}.", True)
            if not (columns or self._layout.is_remark(words)):
                break
            count, numbered = count + 1, numbered or columns
        if count and len(sample) > count and sample[count][1] == sample[count - 1][1]:
            count -= 1  # these are decks that were left in order
        self._headings = {line.strip(_BLANK) for _, line in sample[:count]}
        self._note_remarks(sample[:count], "a title or header")
        return count

    @staticmethod
    def _role(word: Word) -> str:
        return "c" if word.cards else "n" if re.fullmatch(r"\d[\d+./:TZ-]*", word.text) else "w"

    def _plain_words(self, line: str, words: list[Word]) -> list[Word]:
        """The line's words as the vocabulary splits them; none if that cuts through cards."""
        named = {(word.start, word.end): word.cards for word in words if word.cards}
        plain = [
            Word(*match.span(), match[0], named.pop(match.span(), b""))
            for match in (self._word.finditer(line) if self._word else ())
        ]
        return [] if named else plain

    def _learn(self, line: str, words: list[Word]) -> None:
        # Words to skip come last, so that 3s can be seconds at one place and a card at another.
        for word in sorted(self._plain_words(line, words), key=lambda word: not word.cards):
            counter = not word.cards and NUMBER.fullmatch(word.text)
            if len(word.text) <= _LONGEST_LEARNT and self._role(word) != "n" and not counter:
                self._vocabulary.learn(word.text, word.cards)

    def _rows(self, lines: Iterable[Line]) -> Iterator[NumberedRow]:
        layout, look_up = self._layout, self._vocabulary.read
        remarks: list[Line] = []  # harmless only if no row follows them
        for number, line in lines:
            cards: bytes | bytearray | None = look_up(line)
            if not cards:
                words = layout.split(line)
                cards = cards_of(words)
                if layout.fits(words):
                    self._learn(line, words)
                elif line.strip(_BLANK) in self._headings:
                    continue
                elif len(remarks) < MOST_REMARKS and self._may_end_the_file(words):
                    remarks.append((number, line))
                    continue
                elif layout.fault(words):
                    remarks.append((number, line))
            if remarks:
                number, line = remarks[0]
                fault = layout.fault(layout.split(line)) or "it is not like the other rows"
                raise InputError(f"line {number}: {fault}; {SAY_WHERE}")
            yield number, cards
        self._note_remarks(remarks, "a total or footer")

    def _may_end_the_file(self, words: list[Word]) -> bool:
        named = self.stream.spelling == "names" and bool(cards_of(words))
        return not named and self._layout.is_remark(words)
