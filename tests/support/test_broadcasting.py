import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from fastdeck._support.broadcasting import SlicedRows


@given(st.integers(0, 119), st.integers(1, 130))
def test_any_slice_of_rows_is_that_of_the_joined_axes(first, count):
    array = np.arange(120 * 6).reshape(2, 5, 3, 4, 2, 3).transpose(2, 0, 3, 1, 4, 5)
    rows = slice(first, first + count)
    assert np.array_equal(SlicedRows(array, 4)[rows], array.reshape(-1, 2, 3)[rows])
