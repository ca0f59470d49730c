"""Runs the steps that matching.py makes of a condition, each step over many hands at once."""

cimport cython
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from fastdeck._core.grids cimport Grid, grid_of, hands_at, result_at, results_for
from fastdeck._core.simd cimport fd_rows
from fastdeck.cards.hand_rows cimport add_hands
from fastdeck.cards.losers cimport losers_of


# Each step is a row of five numbers: one of these, and then its arguments.
cpdef enum Step:
    ADD_UP  # (table, first sum, the bits that show a bad card): the sums that later steps read
    BETWEEN  # (shift, mask, least, most)
    SHAPE  # (shift, which shapes)
    LOSERS  # (least, most), where the sums are sets of cards
    TRUE
    NOT
    AND
    OR

cdef enum:
    DEEPEST = 40


cdef inline int stack_growth(int64_t kind) noexcept nogil:
    """Return what a kind of step adds to the stack: 1 for a test, and -1 for AND and OR."""
    return (ADD_UP < kind < NOT) - (kind > NOT)


@cython.final
cdef class Matcher:
    """A program that tests hands of `size` cards.

    A sum has many fields, so that one look-up for each card serves many bounds. The results of
    steps go on a stack.
    """

    def __cinit__(self, tables, steps, shapes, int size):
        cdef int depth = 0
        cdef int deepest = 0
        self.tables = tables
        self.steps = steps
        self.shapes = shapes
        self.size = size
        for kind in steps[:, 0].tolist():
            depth += stack_growth(kind)
            deepest = max(deepest, depth)
        if deepest > DEEPEST or depth != 1:
            raise ValueError("the steps do not fit the stack")

    cdef bint match(self, fd_rows hands, int count, uint8_t *fits) noexcept nogil:
        """Write whether each of `count` hands fits. Return False if a card has no value."""
        cdef uint8_t stack[DEEPEST + 1][MATCHED]
        cdef uint64_t sums[MATCHED]
        cdef uint64_t bad = 0
        cdef uint64_t seen = 0
        cdef const int64_t *step
        cdef const uint64_t *table
        cdef const uint8_t *shapes
        cdef uint8_t *top
        cdef uint32_t mask, least, span
        cdef int index, row, shift
        cdef int depth = 0
        for index in range(self.steps.shape[0]):
            step = &self.steps[index, 0]
            depth += stack_growth(step[0])
            top = stack[depth]
            if step[0] == ADD_UP:
                table = &self.tables[step[1], 0]
                add_hands(table, <uint64_t>step[2], hands, self.size, count, &sums[0], 1)
                if step[3]:
                    for row in range(count):
                        seen |= sums[row]
                    bad |= seen & step[3]
            elif step[0] == BETWEEN:
                shift = step[1]
                mask = step[2]
                least = step[3]
                span = step[4] - step[3]
                # A sum below `least` wraps round, so one comparison tests both ends.
                for row in range(count):
                    top[row] = (<uint32_t>(sums[row] >> shift) & mask) - least <= span
            elif step[0] == SHAPE:
                shift = step[1]
                shapes = &self.shapes[step[2], 0]
                for row in range(count):
                    top[row] = shapes[sums[row] >> shift & 0xFFFF]
            elif step[0] == LOSERS:
                least = step[1]
                span = step[2] - step[1]
                for row in range(count):
                    top[row] = losers_of(sums[row]) - least <= span
            elif step[0] == TRUE:
                memset(top, 1, count)
            elif step[0] == NOT:
                for row in range(count):
                    top[row] ^= 1
            elif step[0] == AND:
                for row in range(count):
                    top[row] &= stack[depth + 1][row]
            else:
                for row in range(count):
                    top[row] |= stack[depth + 1][row]
        memcpy(fits, stack[1], count)
        return not bad

    def fill(self, hands, fits):
        """Write whether each hand fits. Return False if one has a card without a value."""
        cdef Grid cards = grid_of(hands, 1)
        cdef Grid out = results_for(&cards, fits, 1, 2)
        cdef uint8_t matched[MATCHED]
        cdef Py_ssize_t first = 0
        cdef Py_ssize_t row, seat, count
        cdef bint valued = True
        if cards.shape[2] != self.size:
            raise ValueError("the hands have the wrong size")
        with nogil:
            while first < cards.shape[0]:
                count = min(cards.shape[0] - first, MATCHED)
                for seat in range(cards.shape[1]):
                    valued &= self.match(hands_at(&cards, first, seat), count, matched)
                    for row in range(count):
                        (<uint8_t *>result_at(&out, first + row, seat))[0] = matched[row]
                first += count
        return valued
