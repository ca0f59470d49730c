"""Runs the steps that matching.py makes of a condition, each step over many hands at once."""

cimport cython
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from fastdeck._core.grids cimport Grid, grid_of, hands_at, result_at, results_for
from fastdeck._core.simd cimport fd_rows
from fastdeck.cards.hand_rows cimport add_hands
from fastdeck.cards.losers cimport losers_of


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


@cython.final
cdef class Matcher:
    """A sum has many fields, so that one look-up for each card serves many bounds. The results of
    steps go on a stack. Hands have `size` cards."""

    def __cinit__(self, tables, steps, shapes, int size):
        self.tables, self.steps, self.shapes, self.size = tables, steps, shapes, size
        depths = [0]
        for step in steps[:, 0].tolist():
            depths.append(depths[len(depths) - 1] + (ADD_UP < step < NOT) - (step > NOT))
        if max(depths) > DEEPEST or depths.pop() != 1:
            raise ValueError("the steps do not fit the stack")

    cdef bint match(self, fd_rows hands, int count, uint8_t *fits) noexcept nogil:
        """False if a hand has a card without a value."""
        cdef uint8_t stack[DEEPEST + 1][MATCHED]
        cdef uint64_t sums[MATCHED]
        cdef uint64_t bad = 0, seen = 0
        cdef const int64_t *step
        cdef const uint64_t *table
        cdef const uint8_t *shapes
        cdef uint8_t *top
        cdef uint32_t mask, least, span
        cdef int index, row, shift, depth = 0
        for index in range(self.steps.shape[0]):
            step = &self.steps[index, 0]
            depth += (ADD_UP < step[0] < NOT) - (step[0] > NOT)
            top, shift = stack[depth], step[1]
            if step[0] == ADD_UP:
                table = &self.tables[step[1], 0]
                add_hands(table, <uint64_t>step[2], hands, self.size, count, &sums[0], 1)
                for row in range(count if step[3] else 0):
                    seen |= sums[row]
                bad |= seen & step[3]
            elif step[0] == BETWEEN:
                mask, least, span = step[2], step[3], step[4] - step[3]
                for row in range(count):
                    top[row] = (<uint32_t>(sums[row] >> shift) & mask) - least <= span
            elif step[0] == SHAPE:
                shapes = &self.shapes[step[2], 0]
                for row in range(count):
                    top[row] = shapes[sums[row] >> shift & 0xFFFF]
            elif step[0] == LOSERS:
                least, span = step[1], step[2] - step[1]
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
        cdef Py_ssize_t first = 0, i, j, count
        cdef bint valued = True
        if cards.shape[2] != self.size:
            raise ValueError("the hands have the wrong size")
        with nogil:
            while first < cards.shape[0]:
                count = min(cards.shape[0] - first, MATCHED)
                for j in range(cards.shape[1]):
                    valued &= self.match(hands_at(&cards, first, j), count, matched)
                    for i in range(count):
                        (<uint8_t *>result_at(&out, first + i, j))[0] = matched[i]
                first += count
        return valued
