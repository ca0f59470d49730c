"""Deals combined holdings: candidates come from another sampler, and those that fit are kept.
docs/stream.md defines each of them."""

from cpython.exc cimport PyErr_CheckSignals
from cpython.ref cimport PyObject
from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

import numpy as np

from fastdeck._core.kernels cimport active
from fastdeck._core.plan cimport SAMPLED_CARDS, Plan, Sampler
from fastdeck._core.simd cimport (
    CANDIDATES, FD_BLOCK, FD_OK, FD_WIDEST, LEADING_HAND, MOST_CARDS, SHUFFLE, fd_draw,
    fd_high_product, fd_kernel, fd_leaves_enough, fd_next_fair_word, fd_next_word, fd_open, fd_pcg,
    fd_output, fd_plan, fd_rows, fd_source, fd_status, no_rows,
)
from fastdeck.holdings.matcher cimport MATCHED, Matcher


cdef class ShuffledCandidates(Sampler):
    """The top `cards` of a shuffle."""

    cdef Plan plan

    def __cinit__(self, bytes unseen not None, int cards):
        self.plan, self.cards = Plan(unseen, range(cards)), cards

    cdef fd_status sample(
        self, const fd_kernel *kernel, fd_source source, uint64_t start, int count, uint8_t *out
    ) noexcept nogil:
        cdef fd_plan plan = self.plan.plan
        plan.source, plan.source.purpose = source, SHUFFLE
        return kernel.deal(&plan, start, count, no_rows(), fd_output(out, self.cards, 1))


cdef inline uint64_t next_wide_word(fd_pcg *stream) noexcept nogil:
    cdef uint64_t low = fd_next_word(stream)
    return low | <uint64_t>fd_next_word(stream) << 32


cdef inline void pick(fd_pcg *stream, uint8_t *cards, int count, int wanted) noexcept nogil:
    cdef uint32_t word
    cdef int i, other
    for i in range(wanted):
        word = fd_next_fair_word(stream, count - i)
        other = i + fd_draw(&word, count - i)
        cards[i], cards[other] = cards[other], cards[i]


cdef class CountedCandidates(Sampler):
    """One seat's `size` cards, from `first` on, are a hand of `diagram`. The rest are random."""

    cdef const uint64_t[:, ::1] nodes
    cdef const uint8_t[::1] offered
    cdef uint64_t hands
    cdef int first, size

    def __cinit__(self, diagram, int first, int size, int cards):
        self.offered, self.hands, self.nodes = diagram
        self.first, self.size, self.cards = first, size, cards

    cdef fd_status sample(
        self, const fd_kernel *kernel, fd_source source, uint64_t start, int count, uint8_t *out
    ) noexcept nogil:
        cdef uint8_t hand[MOST_CARDS + 1]
        cdef uint8_t rest[MOST_CARDS + 1]
        cdef const uint64_t *nodes = &self.nodes[0, 0]
        cdef const uint64_t *node
        cdef const uint8_t *offered = &self.offered[0]
        cdef uint64_t point, takes
        cdef fd_pcg stream
        cdef int row, k, held, others = self.cards - self.size, unseen = self.offered.shape[0]
        source.purpose = LEADING_HAND
        for row in range(count):
            stream = fd_open(&source, start // FD_BLOCK, start % FD_BLOCK + row, 0)
            point = next_wide_word(&stream)
            while not fd_leaves_enough(point * self.hands, self.hands, 64):
                point = next_wide_word(&stream)
            point, held = fd_high_product(point, self.hands), 0
            node = &self.nodes[self.nodes.shape[0] - 1, 0]
            for k in range(unseen):
                hand[held] = rest[k - held] = offered[k]
                takes = point >= node[0]
                point, held = point - (node[0] & -takes), held + takes
                node = nodes + 2 * <size_t><uint32_t>(node[1] >> 32 * takes)
            pick(&stream, hand, held, held - 1)
            pick(&stream, rest, unseen - held, others)
            memcpy(out, rest, self.first)
            memcpy(out + self.first, hand, held)
            memcpy(out + self.first + held, rest + self.first, others - self.first)
            out += self.cards
        return FD_OK


cdef class FittingCandidates(Sampler):
    """Keeps the `candidates` that every one of `matchers` accepts, each for its own cards in turn.
    Each `run` of deals has candidates of its own, and takes about `tries` of them for a deal."""

    cdef Sampler candidates
    cdef tuple matchers
    cdef const size_t[::1] addresses  # of the matchers, for use without the GIL
    cdef int together  # candidates that cost no more than one
    cdef public int run
    cdef public double tries

    def __cinit__(self, Sampler candidates not None, tuple matchers not None):
        self.candidates, self.matchers, self.cards = candidates, matchers, candidates.cards
        if sum([(<Matcher?>matcher).size for matcher in matchers]) != self.cards:
            raise ValueError("the matchers do not fit the candidates")
        self.addresses = np.array([<size_t><PyObject *>matcher for matcher in matchers], np.uintp)
        self.together = FD_WIDEST if isinstance(candidates, ShuffledCandidates) else 1
        self.run, self.tries = 1, 1

    cdef fd_status keep(
        self, const fd_kernel *kernel, const fd_source *source, uint64_t *number, uint64_t stop,
        int *skipped, int *wanted, uint8_t *out
    ) noexcept nogil:
        """From candidate `number` on, passes some that fit and writes the `wanted` next ones. It
        counts all three along, and gives up soon after `stop`."""
        cdef uint8_t cards[SAMPLED_CARDS]
        cdef uint8_t fits[MATCHED]
        cdef uint8_t seat_fits[MATCHED]
        cdef int rows[MATCHED + 1]
        cdef int count, first, part, found, row, k, column
        cdef fd_status status
        cdef PyObject *matcher
        while wanted[0] and number[0] < stop:
            count = <int>min((skipped[0] + wanted[0]) * self.tries, <double>FD_BLOCK)
            count = min((count + self.together - 1) // self.together * self.together, self.span())
            count = min(count, <int>(FD_BLOCK - number[0] % FD_BLOCK))
            status = self.candidates.sample(kernel, source[0], number[0], count, cards)
            if status != FD_OK:
                return status
            first = 0
            while first < count:
                part, column, found = min(count - first, MATCHED), first * self.cards, 0
                memset(fits, 1, MATCHED)
                for k in range(self.addresses.shape[0]):
                    matcher = <PyObject *>self.addresses[k]
                    (<Matcher>matcher).match(
                        fd_rows(&cards[column], self.cards, 1), part, seat_fits
                    )
                    column += (<Matcher>matcher).size
                    for row in range(part):
                        fits[row] &= seat_fits[row]
                for row in range(part):
                    rows[found] = first + row
                    found += fits[row]
                for k in range(skipped[0], found):
                    memcpy(out, cards + rows[k] * self.cards, self.cards)
                    out, wanted[0] = out + self.cards, wanted[0] - 1
                    if not wanted[0]:
                        number[0] += rows[k] + 1
                        return FD_OK
                first, skipped[0] = first + part, max(skipped[0] - found, 0)
            number[0] += count
        return FD_OK

    def needed(self, int fitting, uint64_t most, int unseen):
        """How many candidates of the all-zero key hold so many that fit; None if over `most`."""
        cdef uint8_t last[MOST_CARDS]
        cdef const fd_kernel *kernel = active()
        cdef fd_source source
        cdef fd_status status
        cdef uint64_t number = 0, stop
        cdef int skipped = fitting - 1, wanted = 1
        memset(&source, 0, sizeof(source))
        source.size = unseen
        while wanted and number < most:
            PyErr_CheckSignals()
            stop, self.tries = min(most, number + self.span()), 1 + number // fitting
            with nogil:
                status = self.keep(kernel, &source, &number, stop, &skipped, &wanted, last)
            if status != FD_OK:
                raise MemoryError
        return None if wanted or number > most else number

    cdef fd_status sample(
        self, const fd_kernel *kernel, fd_source source, uint64_t start, int count, uint8_t *out
    ) noexcept nogil:
        cdef fd_source own = source
        cdef fd_status status = FD_OK
        cdef fd_pcg stream
        cdef uint64_t number
        cdef int k, skipped, wanted, deals
        source.purpose = CANDIDATES
        while count and status == FD_OK:
            number, skipped = 0, start % self.run
            wanted = deals = min(count, self.run - skipped)
            stream = fd_open(&source, start // FD_BLOCK, start % FD_BLOCK - skipped, 0)
            for k in range(4):
                own.key[k] = next_wide_word(&stream)
            status = self.keep(kernel, &own, &number, ~0ULL, &skipped, &wanted, out)
            start, count, out = start + deals, count - deals, out + deals * self.cards
        return status
