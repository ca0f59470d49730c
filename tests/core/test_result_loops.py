"""The kernels' loops over a run's results, against NumPy."""

import numpy as np
import pytest

import fastdeck as fd
from fastdeck._core import kernels
from fastdeck.simulation.column_sums import all_products


@pytest.mark.parametrize("rows", [1, 63, 64, 65, 129, 1000])
@pytest.mark.parametrize("share", [0, 0.02, 0.5, 0.98, 1])
def test_a_mask_keeps_its_rows_of_columns(kernel, rng, rows, share):
    deals = fd.Dealer("holdem", 6, rng=1).deal(rows, order="F")
    mask = rng.random(rows) < share
    kept = deals[mask]
    assert np.array_equal(kept.cards, deals.cards[mask])
    assert np.array_equal(kept.numbers, np.flatnonzero(mask))


@pytest.mark.parametrize(("columns", "rows"), [(1, 1), (2, 7), (5, 1000), (13, 257)])
def test_products_of_columns(kernel, rng, columns, rows):
    values = rng.normal(size=(columns, rows))
    means = values.mean(axis=1)
    centred = values - means[:, None]
    found = all_products(values, means)
    assert np.allclose(found, centred @ centred.T)
    kernels.use("portable")
    assert found.tobytes() == all_products(values, means).tobytes()
