"""Fuzzes the deck-file reader: `python tests/fuzz/fuzz_deck_file.py -max_total_time=60`.

Needs atheris. Any file must give decks or an InputError.
"""

import io
import sys

import atheris
import numpy as np

with atheris.instrument_imports(include=["fastdeck.fairness", "fastdeck.cards"]):
    from fastdeck.fairness.deckfile import DeckFile

    from fastdeck.errors import InputError
    from fastdeck.fairness.audited_deck import Rows, settle
    from fastdeck.fairness.counts import Counts


def read(data: bytes) -> None:
    labels = ("Basic Land", "Bolt", "7") if data[:1] == b"!" else None
    try:
        file = DeckFile(io.BytesIO(data.removeprefix(b"!")), labels)
        decks = [np.frombuffer(deck, np.uint8) for _, deck in file.decks()]
        if not decks:
            return
        setting, _ = settle(decks, None, file.spelling, False)
    except InputError:
        return
    counts = Counts(setting)
    for deck in decks:
        counts.add(Rows(deck[None], [0]))
    assert counts.n + counts.faulty == len(decks)
    assert all(fault for _, fault in counts.faults)


if __name__ == "__main__":
    atheris.Setup(sys.argv, read)
    atheris.Fuzz()
