"""The driver for shuffling a different pile in each row."""

from cpython.buffer cimport PyBUF_WRITABLE, PyBuffer_Release, PyObject_GetBuffer
from libc.stdint cimport uint8_t, uint32_t, uint64_t

from fastdeck._core.kernels cimport active, portable
from fastdeck._core.key cimport Key
from fastdeck._core.simd cimport (
    MOST_CARDS, PILES, PILES_OF_DEALS, fd_kernel, fd_pcg, fd_pile_stream, fd_piles,
    fd_shuffle_pile, fd_source, rows_of,
)


cdef enum:
    FEW_PILES = 12  # up to here, setting up the vectors costs more than it saves


def shuffle_piles(
    Key key not None, const uint32_t[::1] k, uint64_t start, const uint64_t[::1] numbers,
    const uint8_t[:, :] cards not None, uint8_t[:, ::1] out not None
):
    """Shuffle each row of `cards` into `out`.

    The rows have the `numbers`, or else count up from `start`. `k` is None unless the piles belong
    to deals, and then has one number, or one for each row.
    """
    cdef const fd_kernel *kernel = active() if cards.shape[0] > FEW_PILES else portable()
    cdef fd_piles piles
    cdef uint32_t first_shuffle = 0
    piles.count = cards.shape[0]
    piles.width = cards.shape[1]
    piles.start = start
    piles.cards = rows_of(cards)
    if not (
        0 < piles.count == cards.shape[0] == out.shape[0]
        and 0 < cards.shape[1] <= MOST_CARDS
        and 0 < out.shape[1] <= MOST_CARDS
        and (numbers is None or numbers.shape[0] == piles.count)
        and (k is None or k.shape[0] in (1, piles.count))
        and piles.cards.step == 1
        and cards.strides[0] >= 0
    ):
        raise ValueError("the arrays do not fit each other")
    if k is None:
        key.note(PILES, 0, start, piles.count)
        piles.source = key.source(PILES, 0)
        piles.k = &first_shuffle
        piles.k_step = 0
    else:
        piles.source = key.source(PILES_OF_DEALS, 0)
        piles.k = &k[0]
        piles.k_step = 1 if k.shape[0] > 1 else 0
    piles.numbers = NULL
    if numbers is not None:
        piles.numbers = &numbers[0]
    with nogil:
        kernel.reshuffle(&piles, out.shape[1], &out[0, 0])


cdef void shuffle_pile_of_deal(
    Key key, uint8_t *pile, int count, uint64_t number, uint32_t k
) noexcept nogil:
    """Shuffle pile `k` of deal `number` in place."""
    cdef fd_source source = key.source(PILES_OF_DEALS, 0)
    if count:
        fd_shuffle_pile(fd_pile_stream(&source, number, k), pile, count, pile, count)


def shuffle_in_place(Key key not None, pile, uint64_t number, k):
    """Shuffle one pile that lies in one piece. `k` is None unless it belongs to a deal."""
    cdef Py_buffer view  # a typed memoryview would take longer than the shuffle
    cdef fd_source source = key.source(PILES if k is None else PILES_OF_DEALS, 0)
    cdef fd_pcg stream = fd_pile_stream(&source, number, 0 if k is None else k)
    if k is None:
        key.note(PILES, 0, number, 1)
    PyObject_GetBuffer(pile, &view, PyBUF_WRITABLE)
    try:
        if view.len > MOST_CARDS:
            raise ValueError("the pile is too large")
        if view.len:
            fd_shuffle_pile(stream, <uint8_t *>view.buf, view.len, <uint8_t *>view.buf, view.len)
    finally:
        PyBuffer_Release(&view)
