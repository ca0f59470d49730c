"""The functions behind fastdeck.h, which Numba calls too. They check all that they can."""

from cpython.object cimport PyObject, PyTypeObject
from cpython.pycapsule cimport PyCapsule_New
from libc.stdint cimport SIZE_MAX, UINT64_MAX, uint8_t, uint32_t, uint64_t
from libc.time cimport CLOCKS_PER_SEC, clock, clock_t

from fastdeck.capi.callers import is_main_threads_loop
from fastdeck.dealing.dealer import parts_of
from fastdeck.errors import InputError
from fastdeck.scoring.scorers import scorer_for, scoring_of
from fastdeck.symmetry.suit_index import numbering_of

from fastdeck._core.faults cimport record_fault
from fastdeck._core.kernels cimport active
from fastdeck._core.key cimport Key
from fastdeck._core.piles cimport shuffle_pile_of_deal
from fastdeck._core.plan cimport Plan
from fastdeck._core.scorer cimport Scorer
from fastdeck._core.simd cimport (
    FD_OK, MOST_CARDS, fd_kernel, fd_output, fd_score_table, fd_table_score, no_rows,
)
from fastdeck.capi cimport API_VERSION, BAD_CARD, BAD_HANDLE, BAD_SIZE, BAD_START, NO_MEMORY
from fastdeck.symmetry.numbering cimport Numbering


cdef extern from "Python.h":
    int Py_AddPendingCall(int (*)(void *) except -1, void *) nogil
    void *PyGILState_GetThisThreadState() nogil


cdef extern from "fastdeck.h":
    const char *FASTDECK_CAPSULE

    ctypedef struct fastdeck_functions:
        int version
        int (*evaluate)(const uint8_t *, size_t) noexcept nogil
        object (*handle)(object)
        int (*width)(PyObject *) noexcept nogil
        int (*fill)(PyObject *, uint8_t *, size_t, size_t, uint64_t) noexcept nogil
        int (*reshuffle)(PyObject *, uint8_t *, size_t, uint64_t, uint32_t) noexcept nogil


cdef Scorer scorer  # keeps the table alive
cdef const fd_score_table *table


cdef int find_table() except -1:
    """Look up the table of high hands, so that `evaluate` needs no GIL."""
    global scorer, table
    scorer = scorer_for(scoring_of("holdem"), 1, 7, 0)
    table = scorer.rules.table
    return 0


cdef int evaluate(const uint8_t *cards, size_t count) noexcept nogil:
    """Return the score of five to seven cards, or an error below 0."""
    cdef int score
    if cards == NULL:
        return BAD_SIZE
    # With a constant count, the compiler can unroll each lookup.
    if count == 7:
        score = fd_table_score(table, cards, 7)
    elif count == 5:
        score = fd_table_score(table, cards, 5)
    elif count == 6:
        score = fd_table_score(table, cards, 6)
    else:
        return BAD_SIZE
    return score if score else BAD_CARD


cdef class Handle:
    """All that dealing needs of a Dealer, in a form that can be read without the GIL."""

    cdef const fd_kernel *kernel
    cdef Plan plan
    cdef Key key
    cdef readonly object original

    def __cinit__(self, dealer):
        setup, self.key, _ = parts_of(dealer)
        self.kernel = active()
        self.plan = setup.plan
        self.original = dealer


cdef PyTypeObject *HANDLE = <PyTypeObject *>Handle


cdef object handle_of(object dealer):
    """Return a new handle for a Dealer. A null pointer is refused as None is."""
    return Handle(None if <PyObject *>dealer == NULL else dealer)


cdef int width_of(PyObject *handle) noexcept nogil:
    """Return the number of cards in a deal, or an error below 0."""
    if handle == NULL or handle.ob_type != HANDLE:
        return BAD_HANDLE
    return (<Handle>handle).plan.plan.width


cdef int fill(
    PyObject *handle, uint8_t *out, size_t rows, size_t width, uint64_t start
) noexcept nogil:
    """Write the deals from `start` on to `out`. Return 0, or an error below 0."""
    cdef int wanted = width_of(handle)
    cdef int status
    if wanted < 0:
        return wanted
    if width != <size_t>wanted or (rows and out == NULL):
        return BAD_SIZE
    if rows > SIZE_MAX // 2 // width:  # no array is so large
        return BAD_SIZE
    if rows and rows - 1 > UINT64_MAX - start:
        return BAD_START
    status = (<Handle>handle).plan.fill(
        (<Handle>handle).kernel,
        (<Handle>handle).key,
        start,
        rows,
        no_rows(),
        fd_output(out, width, 1),
    )
    if status != FD_OK:
        return NO_MEMORY
    return 0


cdef int reshuffle(
    PyObject *handle, uint8_t *pile, size_t count, uint64_t number, uint32_t k
) noexcept nogil:
    """Shuffle pile `k` of deal `number` in place. Return 0, or an error below 0."""
    if width_of(handle) < 0:
        return BAD_HANDLE
    if count > <size_t>MOST_CARDS or (count and pile == NULL):
        return BAD_SIZE
    shuffle_pile_of_deal((<Handle>handle).key, pile, count, number, k)
    return 0


cdef class IndexHandle:
    """All that numbering needs of a SuitIndex, for use without the GIL. Only Numba makes these."""

    cdef Numbering numbering
    cdef readonly object original

    def __cinit__(self, index):
        self.numbering = numbering_of(index)
        self.original = index


cdef int suit_number(
    PyObject *handle, const uint8_t *cards, size_t count, uint64_t *number
) noexcept nogil:
    """Write a deal's number up to suits to `number`. Return 0, or an error below 0."""
    if count != <size_t>(<IndexHandle>handle).numbering.width:
        return BAD_SIZE
    return 0 if (<IndexHandle>handle).numbering.number_of(cards, number) else BAD_CARD


cdef bint is_pending = False  # whether Python has an error still to raise
cdef clock_t next_look = 0  # when next to ask whose loop is running


cdef int raise_pending(void *message) except -1:
    """Raise the error that `raise_after_loop` left for Python to raise."""
    global is_pending
    is_pending = False
    raise InputError((<const char *>message).decode())


cdef void raise_after_loop(const char *message) noexcept with gil:
    """Ask Python to raise an error later, which it can do only in the main thread."""
    global is_pending, next_look
    next_look = clock() + CLOCKS_PER_SEC // 100  # a look takes as long as thousands of rows
    if is_main_threads_loop() and not is_pending:
        is_pending = Py_AddPendingCall(raise_pending, <void *>message) == 0
        next_look = 0


cdef int should_raise(const char *message, int in_prange) noexcept nogil:
    """Say whether compiled code may raise an error here, and otherwise record it.

    Numba's own threads lose an exception, and a `prange` on the calling thread turns it into a
    SystemError. So there the fault is recorded, and the loop goes on.
    """
    if not in_prange and PyGILState_GetThisThreadState() != NULL:
        return True
    record_fault(message)
    if not is_pending and clock() >= next_look:
        raise_after_loop(message)
    return False


find_table()
cdef fastdeck_functions functions
functions.version = API_VERSION
functions.evaluate = evaluate
functions.handle = handle_of
functions.width = width_of
functions.fill = fill
functions.reshuffle = reshuffle

capsule = PyCapsule_New(&functions, FASTDECK_CAPSULE, NULL)
ADDRESSES = {
    "fastdeck_evaluate": <size_t>&evaluate,
    "fastdeck_fill": <size_t>&fill,
    "fastdeck_reshuffle": <size_t>&reshuffle,
    "fastdeck_should_raise": <size_t>&should_raise,
    "fastdeck_suit_number": <size_t>&suit_number,
}
ERRORS = {"size": BAD_SIZE, "start": BAD_START}
