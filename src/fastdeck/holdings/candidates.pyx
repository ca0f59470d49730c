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
    """Candidates that are the top `cards` of a shuffle."""

    cdef Plan plan

    def __cinit__(self, bytes unseen not None, int cards):
        self.plan = Plan(unseen, range(cards))
        self.cards = cards

    cdef fd_status sample(
        self, const fd_kernel *kernel, fd_source source, uint64_t start, int count, uint8_t *out
    ) noexcept nogil:
        """Write the candidates numbered from `start` on."""
        cdef fd_plan plan = self.plan.plan
        plan.source = source
        plan.source.purpose = SHUFFLE
        return kernel.deal(&plan, start, count, no_rows(), fd_output(out, self.cards, 1))


cdef inline uint64_t next_wide_word(fd_pcg *stream) noexcept nogil:
    """Join the stream's next two words, the low one first."""
    cdef uint64_t low = fd_next_word(stream)
    return low | <uint64_t>fd_next_word(stream) << 32


cdef inline void pick(fd_pcg *stream, uint8_t *cards, int count, int wanted) noexcept nogil:
    """Bring `wanted` of `count` cards to the front, in random order, with one word for each."""
    cdef uint32_t word
    cdef int i, other
    for i in range(wanted):
        word = fd_next_fair_word(stream, count - i)
        other = i + fd_draw(&word, count - i)
        cards[i], cards[other] = cards[other], cards[i]


cdef class CountedCandidates(Sampler):
    """Candidates in which one seat's `size` cards, from `first` on, are a hand of `diagram`.

    The rest of the `cards` are random.
    """

    cdef const uint64_t[:, ::1] nodes
    cdef const uint8_t[::1] offered
    cdef uint64_t hands
    cdef int first, size

    def __cinit__(self, diagram, int first, int size, int cards):
        self.offered = diagram.cards
        self.hands = diagram.hands
        self.nodes = diagram.nodes
        self.first = first
        self.size = size
        self.cards = cards

    cdef fd_status sample(
        self, const fd_kernel *kernel, fd_source source, uint64_t start, int count, uint8_t *out
    ) noexcept nogil:
        """Write the candidates numbered from `start` on."""
        cdef uint8_t hand[MOST_CARDS + 1]
        cdef uint8_t rest[MOST_CARDS + 1]
        cdef const uint64_t *nodes = &self.nodes[0, 0]
        cdef const uint64_t *node
        cdef const uint8_t *offered = &self.offered[0]
        cdef uint64_t point, takes
        cdef fd_pcg stream
        cdef int others = self.cards - self.size
        cdef int unseen = self.offered.shape[0]
        cdef int row, turn, held
        cdef uint8_t card
        source.purpose = LEADING_HAND
        for row in range(count):
            stream = fd_open(&source, start // FD_BLOCK, start % FD_BLOCK + row, 0)
            point = next_wide_word(&stream)
            while not fd_leaves_enough(point * self.hands, self.hands, 64):
                point = next_wide_word(&stream)
            point = fd_high_product(point, self.hands)
            held = 0
            node = &self.nodes[self.nodes.shape[0] - 1, 0]
            # No branch could predict whether the hand takes a card. So the card goes on both
            # piles, and the one that does not grow overwrites it.
            for turn in range(unseen):
                card = offered[turn]
                hand[held] = card
                rest[turn - held] = card
                takes = point >= node[0]
                point -= node[0] & -takes
                held += takes
                node = nodes + 2 * <size_t><uint32_t>(node[1] >> 32 * takes)
            pick(&stream, hand, held, held - 1)
            pick(&stream, rest, unseen - held, others)
            memcpy(out, rest, self.first)
            memcpy(out + self.first, hand, held)
            memcpy(out + self.first + held, rest + self.first, others - self.first)
            out += self.cards
        return FD_OK


cdef class FittingCandidates(Sampler):
    """The `candidates` that every one of `matchers` accepts, each for its own cards in turn.

    Each `run` of deals has candidates of its own, and takes about `tries` of them for a deal.
    """

    cdef Sampler candidates
    cdef tuple matchers
    cdef const size_t[::1] addresses  # of the matchers, for use without the GIL
    cdef int together  # candidates that cost no more than one
    cdef public int run
    cdef public double tries

    def __cinit__(self, Sampler candidates not None, tuple matchers not None):
        self.candidates = candidates
        self.matchers = matchers
        self.cards = candidates.cards
        if sum([(<Matcher?>matcher).size for matcher in matchers]) != self.cards:
            raise ValueError("the matchers do not fit the candidates")
        self.addresses = np.array([<size_t><PyObject *>matcher for matcher in matchers], np.uintp)
        self.together = FD_WIDEST if isinstance(candidates, ShuffledCandidates) else 1
        self.run = 1
        self.tries = 1

    cdef int list_fitting(self, uint8_t *cards, int first, int count, int *rows) noexcept nogil:
        """List the rows that fit, of `count` from `first` on, and return how many they are."""
        cdef uint8_t fits[MATCHED]
        cdef uint8_t seat_fits[MATCHED]
        cdef PyObject *matcher
        cdef int column = first * self.cards
        cdef int fitting = 0
        cdef int seat, row
        memset(fits, 1, MATCHED)
        for seat in range(self.addresses.shape[0]):
            matcher = <PyObject *>self.addresses[seat]
            (<Matcher>matcher).match(fd_rows(&cards[column], self.cards, 1), count, seat_fits)
            column += (<Matcher>matcher).size
            for row in range(count):
                fits[row] &= seat_fits[row]
        for row in range(count):  # without a branch
            rows[fitting] = first + row
            fitting += fits[row]
        return fitting

    cdef fd_status keep(
        self, const fd_kernel *kernel, const fd_source *source, uint64_t *number, uint64_t stop,
        int *skipped, int *wanted, uint8_t *out
    ) noexcept nogil:
        """From candidate `number` on, pass `skipped` that fit and write the `wanted` next ones.

        Count all three along, and give up soon after `stop`.
        """
        cdef uint8_t cards[SAMPLED_CARDS]
        cdef int rows[MATCHED + 1]
        cdef int count, first, part, fitting, i
        cdef fd_status status
        while wanted[0] and number[0] < stop:
            count = <int>min((skipped[0] + wanted[0]) * self.tries, <double>FD_BLOCK)
            count = min((count + self.together - 1) // self.together * self.together, self.span())
            count = min(count, <int>(FD_BLOCK - number[0] % FD_BLOCK))
            status = self.candidates.sample(kernel, source[0], number[0], count, cards)
            if status != FD_OK:
                return status
            first = 0
            while first < count:
                part = min(count - first, MATCHED)
                fitting = self.list_fitting(cards, first, part, rows)
                for i in range(skipped[0], fitting):
                    memcpy(out, cards + rows[i] * self.cards, self.cards)
                    out += self.cards
                    wanted[0] -= 1
                    if not wanted[0]:
                        number[0] += rows[i] + 1
                        return FD_OK
                skipped[0] = max(skipped[0] - fitting, 0)
                first += part
            number[0] += count
        return FD_OK

    def needed(self, int fitting, uint64_t most, int unseen):
        """Count the candidates of the all-zero key that it takes for so many to fit.

        Return None if that is over `most`.
        """
        cdef uint8_t last[MOST_CARDS]
        cdef const fd_kernel *kernel = active()
        cdef fd_source source
        cdef fd_status status
        cdef uint64_t number = 0
        cdef uint64_t stop
        cdef int skipped = fitting - 1
        cdef int wanted = 1
        memset(&source, 0, sizeof(source))
        source.size = unseen
        while wanted and number < most:
            PyErr_CheckSignals()
            stop = min(most, number + self.span())
            self.tries = 1 + number // fitting
            with nogil:
                status = self.keep(kernel, &source, &number, stop, &skipped, &wanted, last)
            if status != FD_OK:
                raise MemoryError
        return None if wanted or number > most else number

    cdef fd_status sample(
        self, const fd_kernel *kernel, fd_source source, uint64_t start, int count, uint8_t *out
    ) noexcept nogil:
        """Write the deals numbered from `start` on."""
        cdef fd_source run_source = source
        cdef fd_status status = FD_OK
        cdef fd_pcg stream
        cdef uint64_t number
        cdef int word, skipped, wanted, deals
        source.purpose = CANDIDATES
        while count and status == FD_OK:
            skipped = start % self.run
            deals = min(count, self.run - skipped)
            stream = fd_open(&source, start // FD_BLOCK, start % FD_BLOCK - skipped, 0)
            for word in range(4):
                run_source.key[word] = next_wide_word(&stream)
            number = 0
            wanted = deals
            status = self.keep(kernel, &run_source, &number, ~0ULL, &skipped, &wanted, out)
            start += deals
            count -= deals
            out += deals * self.cards
        return status
