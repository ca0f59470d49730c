"""The core's counts against plain Python, and its refusal of arrays that do not fit."""

import itertools
from collections import Counter

import numpy as np
import pytest
from flawed_shuffles import fair

from fastdeck.fairness import counting
from fastdeck.fairness import counts as counts_module
from fastdeck.fairness.audited_deck import AuditedDeck
from fastdeck.fairness.counts import Counts
from fastdeck.reading.rows import Rows


def counted(rows, deck, step=10**9):
    counts = Counts(AuditedDeck(bytes(deck), rows.shape[1], None, True))
    for first in range(0, len(rows), step):
        counts.add(Rows(rows[first : first + step], range(first, len(rows))))
    counts.close()
    return counts


@pytest.mark.parametrize("size", [2, 3, 17, 52, 255])
@pytest.mark.parametrize("variant", [0, 1, 2])
def test_the_draws_that_made_a_deck_are_recovered(size, variant):
    rng, n = np.random.default_rng(size), 131
    decks, expected, swaps = [], np.zeros((size, size), int), []
    for _ in range(n):
        deck, swapped = list(range(size)), 0
        for i in reversed(range(size)) if variant == 1 else range(size):
            j = int(rng.integers(i, size) if variant == 0 else rng.integers(i + 1))
            deck[i], deck[j] = deck[j], deck[i]
            expected[i, j] += 1
            swapped += i != j
        decks.append(deck)
        swaps.append(swapped)
    rows = np.array(decks, np.uint8)
    counts = counted(rows, range(size))
    assert (counts.draws[variant] == expected).all()
    assert counts.odd == sum(swapped % 2 for swapped in swaps)
    if variant == 0:
        assert (counted(rows[:, : size // 2], range(size)).draws == expected[: size // 2]).all()


def test_tables_match_plain_counting():
    rows = fair(np.random.default_rng(1), 300, range(9))
    places, follows, ahead = np.zeros((3, 9, 9), int)
    for row in rows.tolist():
        places[range(9), row] += 1
        follows[row[:-1], row[1:]] += 1
        for a, b in itertools.combinations(row, 2):
            ahead[a, b] += a < b
    counts = counted(rows, range(9))
    assert (counts.places == places).all()
    assert (counts.follows == follows).all()
    assert (counts.ahead == ahead).all()


@pytest.mark.parametrize("deck", [[0, 1, 2, 3], [0, 0, 0, 1]])
@pytest.mark.parametrize("step", [1, 77, 5000])
def test_lags_and_repeats_keep_to_their_windows(monkeypatch, deck, step):
    monkeypatch.setattr(counts_module, "WINDOW", 1024)
    monkeypatch.setattr(counts_module, "LAG_SAMPLE", 512)
    monkeypatch.setattr(counts_module, "_STEP_BYTES", 1)
    rows = fair(np.random.default_rng(2), 2148, deck)
    counts, windows = counted(rows, deck, step), np.split(rows, [1024, 2048])
    copies = [n for window in windows for n in Counter(map(bytes, window)).values()]
    assert counts.equal_pairs == sum(n * (n - 1) // 2 for n in copies)
    for lag in (1, 2, 99, 100, 241, 256):
        pairs = [
            window[i] == window[i + lag]
            for window in windows
            for i in range(min(len(window), 512) - lag)
            if len(set(deck)) == 4 or i // lag % 2 == 0
        ]
        assert counts.lag_pairs[lag - 1] == len(pairs)
        assert (counts.matches[0, :, lag - 1] == np.sum(pairs, axis=0)).all()


def table(*shape, dtype=np.int64):
    return np.zeros(shape, dtype)


ROWS = np.array([[0, 1, 2], [2, 1, 0]], np.uint8)
BYTES, HASHES, COPIES = table(256, dtype="u1"), table(2, dtype="u8"), table(256, dtype="i2")


@pytest.mark.parametrize(
    ("function", "arguments"),
    [
        (counting.renumber, (ROWS, BYTES[:9], COPIES, ROWS.copy(), BYTES[:2])),
        (counting.renumber, (ROWS, BYTES, COPIES, ROWS[:1].copy(), BYTES[:2])),
        (counting.renumber, (ROWS, BYTES, COPIES, ROWS.copy(), BYTES[:1])),
        (counting.count_cards, (ROWS + 1, table(3, 3), table(3, 3), HASHES)),
        (counting.count_cards, (ROWS, table(2, 3), table(3, 3), HASHES)),
        (counting.count_cards, (ROWS, table(3, 3), table(3, 2), HASHES)),
        (counting.count_cards, (ROWS, table(3, 3), table(3, 3), HASHES[:1])),
        (counting.count_orders, (ROWS + 1, table(3, 3, 3), table(3, 3), None)),
        (counting.count_orders, (ROWS, table(3, 3, 4), table(4, 4), None)),
        (counting.count_orders, (ROWS, table(3, 3, 3), table(2, 3), None)),
        (counting.count_orders, (ROWS, table(3, 3, 3), table(3, 3), table(3, 3, 1, dtype="u1"))),
        (counting.count_matches, (ROWS, 4, False, table(2, 5))),
        (counting.count_matches, (ROWS, 3, False, table(1, 5))),
    ],
)
def test_the_core_refuses_arrays_that_do_not_fit(function, arguments):
    with pytest.raises(ValueError, match=r"fit|must"):
        function(*arguments)


def test_the_core_stays_within_its_tables_on_rows_with_equal_cards():
    draws = table(3, 255, 255)
    rows = np.random.default_rng(3).integers(255, size=(130, 255), dtype=np.uint8)
    counting.count_orders(rows, draws, table(255, 255), None)
    assert (draws.sum(axis=2) == 130).all()
