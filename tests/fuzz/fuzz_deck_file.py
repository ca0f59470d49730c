"""Fuzzes the deck-file reader: `python tests/fuzz/fuzz_deck_file.py -max_total_time=60`.

Needs atheris. Any file must give decks or an InputError.
"""

import io
import sys

import atheris

with atheris.instrument_imports(include=["fastdeck"]):
    from fastdeck.errors import InputError
    from fastdeck.fairness.counts import Counts
    from fastdeck.fairness.deck_inference import infer_deck
    from fastdeck.reading.files import read_text_file
    from fastdeck.reading.selection import Selection


def read(data: bytes) -> None:
    labels = ("Basic Land", "Bolt", "7") if data[:1] == b"!" else None
    try:
        stream = read_text_file(
            io.StringIO(data.removeprefix(b"!").decode(errors="replace"), None), labels, Selection()
        )
        batches = list(stream.batches)
        decks = [deck for rows in batches for deck in rows.cards]
        if not decks:
            return
        deck, _ = infer_deck(decks, None, stream.spelling)
    except InputError:
        return
    counts = Counts(deck)
    for rows in batches:
        counts.add(rows)
    assert counts.n + counts.faulty == len(decks)
    assert all(fault for _, fault in counts.faults)


if __name__ == "__main__":
    atheris.Setup(sys.argv, read)
    atheris.Fuzz()
