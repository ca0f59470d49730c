"""The null distributions, against enumeration, SciPy's own tests and fair decks."""

import itertools
import math
from collections import Counter

import numpy as np
import pytest
from measure_audit import CASES, fair_reports

from fastdeck.fairness import tails
from fastdeck.fairness.audited_deck import AuditedDeck
from fastdeck.fairness.dependence import log_chance_alike
from fastdeck.fairness.patterns import neighbour_cumulants

stats = pytest.importorskip("scipy.stats")

SMALL = [([0, 1, 2, 3, 4], 5), ([0, 1, 2, 3, 4], 2), ([0, 0, 0, 1, 2, 2], 6), ([0, 0, 1, 1, 2], 3)]


@pytest.mark.parametrize(("deck", "dealt"), SMALL)
@pytest.mark.parametrize("relation", [np.greater, np.equal, lambda a, b: b == a + 1])
def test_neighbour_moments_match_enumeration(deck, dealt, relation):
    rows = np.array(list(itertools.permutations(deck, dealt)))
    totals = relation(rows[:, :-1], rows[:, 1:]).sum(axis=1)
    audited = AuditedDeck(bytes(deck), dealt, None, True)
    marked = relation(*np.indices((audited.kinds, audited.kinds)))
    assert neighbour_cumulants(audited, marked)[:2] == pytest.approx((totals.mean(), totals.var()))


@pytest.mark.parametrize(("deck", "dealt"), SMALL)
@pytest.mark.parametrize("alike", [2, 3])
def test_the_chance_of_equal_rows_matches_enumeration(deck, dealt, alike):
    rows = Counter(itertools.permutations(deck, dealt))
    chance = sum((ways / rows.total()) ** alike for ways in rows.values())
    audited = AuditedDeck(bytes(deck), dealt, None, True)
    assert math.exp(log_chance_alike(audited, alike)) == pytest.approx(chance)


@pytest.mark.parametrize(
    ("count", "n"), [(0, 1000), (3, 1000), (45, 1000), (19_250_000, 10**9), (19_210_000, 10**9)]
)
def test_a_cell_has_the_binomial_tail(count, n):
    law = stats.binom(n, 1 / 52)
    expected = 2 * min(law.cdf(count), law.sf(count - 1))
    assert tails.worst_cell(count, n, 1 / 52).tail.p == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize("total", [62, 70, 135, 145])
def test_a_skewed_sum_is_close_to_its_exact_tail(total):
    law = stats.poisson(100)
    expected = 2 * min(law.cdf(total), law.sf(total - 1))
    assert tails.total_of(total, 100, 1, 1, 1).p == pytest.approx(expected, rel=0.2)


def test_the_bias_in_reach_is_found_nine_times_in_ten():
    n, chance, level = 100_000, 1 / 52, 1e-8
    biased = chance * (1 + tails.bias_in_reach(n, chance, level))
    threshold = stats.binom.isf(level / 2, n, chance)
    assert stats.binom.sf(threshold, n, biased) == pytest.approx(0.9, abs=0.01)


@pytest.mark.slow
@pytest.mark.parametrize("case", CASES)
def test_fair_decks_fail_at_the_stated_rate(case):
    """Tests on whole counts, and tests that overlap, make the rate lower but never higher."""
    audits, level = 120, 0.2
    most = stats.binom.isf(1e-4, audits, level)
    reports = list(fair_reports(case, audits, seed=100))
    assert audits * level / 4 < sum(report.p_value < level for report in reports) <= most
    alarms = Counter(test.name for r in reports for test in r.tests if test.p_value < level)
    assert max(alarms.values()) <= most
