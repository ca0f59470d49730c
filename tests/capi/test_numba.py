import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from helpers import output_of, python

import fastdeck as fd

numba = pytest.importorskip("numba")
pytestmark = pytest.mark.slow


@numba.njit(nogil=True)
def score_each(hands):
    scores = np.empty(len(hands), np.uint16)
    for row in range(len(hands)):
        scores[row] = fd.evaluate(hands[row])
    return scores


@numba.njit
def fill(dealer, out, start):
    dealer.fill(out, start)
    return dealer


def test_evaluate_takes_any_integers_and_strides():
    cards = fd.deal(5000, 7, rng=1)
    for hands in (cards, cards[:, :5], cards[:, :0:-1], cards.astype(np.int64)):
        assert np.array_equal(score_each(hands), fd.evaluate(hands))
    for hand in ([0, 1, 2, 3, 3], [0, 1, 2, 3, 52], [1, 2, 3, 4, 256], [0, 1, 2, 3, -250]):
        with pytest.raises(fd.FastdeckError, match="twice, or is not one"):
            score_each(np.array([hand]))
    for size in (0, 4, 8, 50):
        with pytest.raises(fd.FastdeckError, match="5 to 7"):
            score_each(np.arange(size)[None])
    with pytest.raises(numba.TypingError, match="array of integers"):
        score_each(cards / 1)


def test_fill_gives_the_dealers_deals(kernel):
    dealer, out = fd.Dealer(hands={1: "QQ+,AK"}, rng=1), np.zeros((3000, 17), np.uint8)
    references = sys.getrefcount(dealer)
    assert fill(dealer, out, 65_000) is dealer
    fill(dealer, out[7], 65_007)
    for bad, start, message in [
        (out[::2], 0, "contiguous"),
        (out.reshape(-1, 3), 0, "a column for each card"),
        (out, -1, "at least 0"),
        (out, np.uint64(2**64 - 9), "last deal"),
    ]:
        with pytest.raises(fd.FastdeckError, match=message):
            fill(dealer, bad, start)
    assert np.array_equal(out, dealer[65_000:68_000].cards) and dealer.position == 0
    for bad in (out.view("i1"), np.broadcast_to(out, out.shape), out[None]):
        with pytest.raises(numba.TypingError, match="writable uint8"):
            fill(dealer, bad, 0)
    other = fd.Dealer(rng=2)
    fill(other, out, 0)
    assert sys.getrefcount(other) == references


def test_cached_code_runs_in_a_new_process_that_imports_numba_first(tmp_path):
    (script := tmp_path / "cached.py").write_text("""
import numba, numpy as np, fastdeck as fd
@numba.njit(cache=True)
def score(dealer, out):
    dealer.fill(out, 3)
    return fd.evaluate(out)
dealer = fd.Dealer(fd.Game("seven", [fd.Round("all", hand=7)]), 1, rng=1)
print(score(dealer, np.empty(7, np.uint8)), len(score.stats.cache_hits))
""")
    expected = fd.evaluate(fd.deal(1, 7, rng=1, start=3))[0]
    assert [python(script).stdout for _ in range(2)] == [f"{expected} {hits}\n" for hits in (0, 1)]


def test_importing_fastdeck_does_not_import_numba():
    assert output_of("import sys; print('numba' in sys.modules)") == "False"


def test_errors_can_be_caught_in_compiled_code():
    @numba.njit
    def score_or_zero(hand):
        try:
            return fd.evaluate(hand)
        except Exception:
            return 0

    assert [score_or_zero(np.array([card, 1, 2, 3, 4])) > 0 for card in (0, 1)] == [True, False]


@numba.njit(nogil=True)
def reshuffle(dealer, pile, number, k):
    dealer.reshuffle(pile, number, 0)
    dealer.reshuffle(pile, number, k=k)


def test_reshuffle_gives_pythons_cards_or_an_error():
    dealer, cards = fd.Dealer(rng=1), np.arange(200, 256, dtype=np.uint8)[::-1].copy()
    pile, deal = cards.copy(), dealer[2**63 + 5]
    reshuffle(dealer, pile, np.uint64(2**63 + 5), 9)
    assert np.array_equal(pile, deal.reshuffle(deal.reshuffle(cards, 0), 9))
    for arguments, message in [
        ((cards[::2], 0, 0), "contiguous"),
        ((np.zeros(4097, np.uint8), 0, 0), "4,096"),
        ((cards, -1, 0), "at least 0"),
        ((cards, 0, 2**32), "k from 0"),
    ]:
        with pytest.raises(fd.FastdeckError, match=message):
            reshuffle(dealer, *arguments)
    for wrong in (cards.astype(int), cards.reshape(2, -1), np.frombuffer(b"ab", np.uint8)):
        with pytest.raises(numba.TypingError, match="writable uint8"):
            reshuffle(dealer, wrong, 0, 0)


@numba.njit(parallel=True)
def scores_in_prange(cards):
    found = np.zeros(len(cards), np.int16)
    for row in numba.prange(len(cards)):
        found[row] = fd.evaluate(cards[row])
    return found


def with_a_card_twice(cards, rows):
    cards = cards.copy("F")
    cards[rows, 1] = cards[rows, 0]
    return cards


BAD_ROWS = pytest.mark.parametrize("bad", [3, 900, slice(None)])


@BAD_ROWS
def test_a_bad_row_in_prange_raises_in_the_main_thread_that_called_it(bad):
    cards = fd.deal(1000, 7, rng=1, order="F")
    assert np.array_equal(scores_in_prange(cards), fd.evaluate(cards))
    with pytest.raises(ValueError, match="twice"):
        scores_in_prange(with_a_card_twice(cards, bad))


@BAD_ROWS
def test_in_another_thread_it_scores_minus_one_and_troubles_no_other(bad):
    cards = fd.deal(1000, 7, rng=1, order="F")
    wanted = scores_in_prange(cards)
    wanted[bad] = -1
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(scores_in_prange, with_a_card_twice(cards, bad))
        while not running.done():
            time.sleep(0.001)
    assert np.array_equal(running.result(), wanted)
    time.sleep(0.02)  # a later loop of the main thread's is then looked at afresh


@BAD_ROWS
def test_simulate_raises_for_it_on_any_thread(bad):
    def statistic(deals):
        return scores_in_prange(with_a_card_twice(deals.cards, bad))

    with ThreadPoolExecutor(1) as pool:
        for options in ({}, {"executor": pool}):
            with pytest.raises(ValueError, match="twice"):
                fd.simulate(statistic, fd.Dealer.from_deck(range(52), 7), 1000, **options)
