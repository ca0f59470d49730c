"""The compiled half of Deck. Once a method changes the deck, it keeps the GIL to its end, which
makes it atomic."""

from cpython.bytes cimport PyBytes_FromStringAndSize
from cpython.list cimport PyList_Append
from libc.stdint cimport UINT64_MAX, uint8_t, uint64_t
from libc.stdlib cimport free, malloc, realloc
from libc.string cimport memcpy

from fastdeck._support.checks import whole_number
from fastdeck.cards.card import Hand
from fastdeck.errors import InputError

from fastdeck._core.kernels cimport active
from fastdeck._core.key cimport Key
from fastdeck._core.plan cimport Plan
from fastdeck._core.simd cimport FD_OK, fd_kernel, fd_rows


cdef class Pile:
    """A subclass gives `_shuffler()`: a plan and a key, or else a new order as bytes."""

    cdef Plan plan
    cdef Key key
    cdef tuple faces
    cdef uint8_t *decks  # the current order, and the shuffles that follow it
    cdef size_t size, filled, current, top
    cdef uint64_t shuffles

    def __dealloc__(self):
        free(self.decks)

    def _load(self, tuple faces not None, bytes order not None, size_t top, uint64_t shuffles):
        cdef size_t size = len(order)
        cdef uint8_t card, highest = 0
        for card in order:
            highest = max(highest, card)
        if top > size or highest >= len(faces):
            raise ValueError("the order does not fit the deck")
        cdef uint8_t *decks = <uint8_t *>malloc(size)
        if decks == NULL:
            raise MemoryError
        memcpy(decks, <const char *>order, size)
        free(self.decks)
        self.decks, self.size, self.filled, self.current = decks, size, 1, 0
        self.faces, self.top, self.shuffles, self.plan = faces, top, shuffles, None

    def shuffle(self):
        """shuffle($self)\n--\n
        Gather every card and shuffle: deal 0 the first time, then 1, and so on.

        Returns
        -------
        Deck
            This deck, as in ``deck.shuffle().draw(5)``.
        """
        if self.current + 1 < self.filled:
            self.current += 1
        else:
            self.refill()
        self.top = 0
        self.shuffles += 1
        return self

    cdef int refill(self) except -1:
        cdef const fd_kernel *kernel = active()
        if self.plan is None:
            source = self._shuffler()
            if type(source) is bytes:
                if <size_t>len(source) != self.size:
                    raise ValueError("the order does not fit the deck")
                memcpy(self.decks, <const char *>source, self.size)
                return 0
            self.plan, self.key = source
        if self.plan is None or self.key is None or <size_t>self.plan.plan.width != self.size:
            raise ValueError("the plan does not fit the deck")
        # Many decks are shuffled just once, so only the second shuffle starts to work ahead.
        cdef size_t ahead = 1 if not self.shuffles else 128 if self.size <= 512 else 32
        cdef size_t count = min(ahead, UINT64_MAX - self.shuffles)
        if count == 0:
            raise InputError("this deck has no shuffles left")
        cdef uint8_t *decks = self.decks
        if count > self.filled:
            decks = <uint8_t *>realloc(decks, count * self.size)
            if decks == NULL:
                raise MemoryError
            self.decks = decks
        if self.plan.fill(kernel, self.key, self.shuffles, count, fd_rows(NULL, 0), decks) != FD_OK:
            raise MemoryError
        self.filled, self.current = count, 0
        return 0

    def __len__(self):
        return self.size - self.top

    cdef const uint8_t *top_cards(self, size_t count) except NULL:
        if count > self.size - self.top or self.decks == NULL:
            raise InputError(
                f"too many cards: {count:,} were asked for and the deck has {self.size - self.top}"
            )
        return self.decks + self.current * self.size + self.top

    def _take(self, n, bint remove):
        cdef size_t i, count = n if type(n) is int and 0 <= n < 4096 else checked_count(n)
        hand = Hand()
        cdef const uint8_t *cards = self.top_cards(count)
        for i in range(count):
            PyList_Append(hand, self.faces[cards[i]])
        self.top += count * remove
        return hand

    def _snapshot(self):
        """The whole order, how many cards of it are gone, and the shuffles so far."""
        order = PyBytes_FromStringAndSize(<char *>self.decks + self.current * self.size, self.size)
        return order, self.top, self.shuffles


cdef size_t checked_count(n) except? 0:
    return whole_number(n, "n", 0, 1 << 30)


def draw_codes(Pile pile not None, size_t count):
    """Like `draw`, as bytes."""
    cards = PyBytes_FromStringAndSize(<const char *>pile.top_cards(count), count)
    pile.top += count
    return cards
