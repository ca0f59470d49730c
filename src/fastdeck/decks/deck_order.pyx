"""The compiled half of Deck. Once a method changes the deck it calls no Python code, so its
critical section, or the GIL, makes it atomic."""

cimport cython
from cpython.bytes cimport PyBytes_FromStringAndSize
from cpython.list cimport PyList_Append
from libc.stdint cimport UINT64_MAX, uint8_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport free, malloc, realloc
from libc.string cimport memchr, memcpy, memmove, memset

from fastdeck._support.checks import brief, whole_number
from fastdeck.cards.card import Hand
from fastdeck.errors import InputError, InputTypeError

from fastdeck._core.forks cimport own_start
from fastdeck._core.kernels cimport active
from fastdeck._core.key cimport Key
from fastdeck._core.plan cimport Plan
from fastdeck._core.simd cimport (
    DECK_PLAY, FD_OK, MOST_CARDS, fd_draw, fd_kernel, fd_next_fair_word, fd_open, fd_output, fd_pcg,
    fd_source, no_rows,
)


cdef inline uint32_t draw_below(fd_pcg *stream, uint32_t bound) noexcept:
    cdef uint32_t word = fd_next_fair_word(stream, bound)
    return fd_draw(&word, bound)


cdef int first_lacking(bytes wanted, const uint8_t *cards, size_t count) noexcept:
    """The index of the first of `wanted` that `cards` have no copy left for, or -1."""
    cdef uint16_t copies[256]
    cdef size_t i
    cdef const uint8_t *codes = wanted
    memset(copies, 0, sizeof(copies))
    for i in range(count):
        copies[cards[i]] += 1
    for i in range(<size_t>len(wanted)):
        if not copies[codes[i]]:
            return i
        copies[codes[i]] -= 1
    return -1


cdef class DeckOrder:
    """A subclass gives `_shuffler()`: a plan and a key, or else a new order as bytes; and
    `_source`: that key, or else a SystemRandom.

    The current order always holds every card. Those before `top` are out of the deck.
    """

    cdef Plan plan
    cdef Key key
    cdef tuple faces
    cdef uint8_t *decks  # the current order, and the shuffles that follow it
    cdef size_t size, filled, current, top
    cdef uint64_t shuffles
    cdef uint64_t mixes  # random puts, and shuffles of the rest, since the last whole shuffle
    cdef bint is_unseeded
    cdef uint64_t process_start
    cdef bint drawn  # whether a card has been drawn since the last whole shuffle
    cdef bint in_sequence  # whether the last whole shuffle was the one before the next

    def __dealloc__(self):
        free(self.decks)

    @cython.critical_section
    def _load(
        self, tuple faces not None, bytes order not None, size_t top=0, uint64_t shuffles=0,
        uint64_t mixes=0, bint drawn=False
    ):
        cdef size_t size = len(order)
        cdef uint8_t card, highest = 0
        for card in order:
            highest = max(highest, card)
        if not top <= size <= MOST_CARDS or highest >= len(faces):
            raise ValueError("the order does not fit the deck")
        cdef uint8_t *decks = <uint8_t *>malloc(size)
        if decks == NULL:
            raise MemoryError
        memcpy(decks, <const char *>order, size)
        free(self.decks)
        self.decks, self.size, self.filled, self.current = decks, size, 1, 0
        self.faces, self.top, self.shuffles, self.plan = faces, top, shuffles, None
        self.mixes, self.drawn, self.in_sequence = mixes, drawn, False

    @cython.critical_section
    def shuffle(self, *, gather=None):
        """shuffle($self, *, gather=None)\n--\n
        Gather every card and shuffle: deal 0 the first time, then 1, and so on.

        Parameters
        ----------
        gather : bool, optional
            False shuffles only the cards that are in the deck, and leaves `position` alone. It
            must be given if cards were removed and none has been drawn since the last shuffle.

        Returns
        -------
        Deck
            This deck, as in ``deck.shuffle().draw(5)``.
        """
        if gather is None:
            if self.top and not self.drawn:
                raise InputError(
                    "a shuffle would put back the cards that were removed: write "
                    "shuffle(gather=False) to keep them out, shuffle(gather=True) to bring them "
                    "back, or Deck(without=...) to leave them out for good"
                )
        elif not checked_flag(gather):
            self.shuffle_the_rest()
            return self
        self.follow_fork()
        if self.current + 1 < self.filled:
            self.current += 1
        else:
            self.refill()
        self.top = self.mixes = self.drawn = 0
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
        cdef size_t ahead = 1 if not self.in_sequence else 128 if self.size <= 512 else 32
        cdef size_t count = min(ahead, UINT64_MAX - self.shuffles)
        if count == 0:
            raise InputError("this deck has no shuffles left")
        cdef uint8_t *decks = self.decks
        if count > self.filled:
            decks = <uint8_t *>realloc(decks, count * self.size)
            if decks == NULL:
                raise MemoryError
            self.decks = decks
        cdef fd_output out = fd_output(decks, self.size, 1)
        if self.plan.fill(kernel, self.key, self.shuffles, count, no_rows(), out) != FD_OK:
            raise MemoryError
        self.filled, self.current, self.in_sequence = count, 0, True
        return 0

    def _mark_unseeded(self):
        self.is_unseeded, self.process_start = True, own_start()

    cdef inline void follow_fork(self) noexcept:
        if self.is_unseeded and self.process_start != own_start():
            self.jump(own_start())

    @cython.critical_section
    def _jump(self, uint64_t shuffles):
        self.jump(shuffles)

    cdef void jump(self, uint64_t shuffles) noexcept:
        if self.current:
            memcpy(self.decks, self.order(), self.size)
        self.filled, self.current, self.in_sequence = 1, 0, False
        self.shuffles, self.mixes, self.process_start = shuffles, 0, own_start()

    cdef inline uint8_t *order(self) noexcept:
        return self.decks + self.current * self.size

    cdef int draw_places(self, uint16_t *places, size_t added) except -1:
        """Draw a place in the deck for each of `added` more cards, or with none, the draws of a
        shuffle. It is the last step that may let another thread run."""
        cdef size_t left, i
        cdef fd_source source
        cdef fd_pcg stream
        self.follow_fork()
        randomness = self._source
        while not isinstance(randomness, Key):
            left = self.size - self.top
            for i in range(added if added else left):
                bound = left + 1 + i if added else left - i
                places[i] = randomness.randrange(bound) % bound
            if left == self.size - self.top:
                return 0
        left = self.size - self.top
        source = (<Key>randomness).source(DECK_PLAY, left)
        source.key[2] += self.shuffles
        stream = fd_open(&source, self.mixes, 0, 0)
        for i in range(added if added else left):
            places[i] = draw_below(&stream, left + 1 + i if added else left - i)
        return 0

    cdef int shuffle_the_rest(self) except -1:
        cdef uint16_t draws[MOST_CARDS]
        cdef size_t p
        self.draw_places(draws, 0)
        cdef uint8_t *cards = self.order() + self.top
        for p in range(self.size - self.top):
            cards[p], cards[p + draws[p]] = cards[p + draws[p]], cards[p]
        self.mixes += 1
        return 0

    @cython.critical_section
    def _put(self, bytes cards not None, bint on_top, bint at_random):
        """Returns -1; or, having changed nothing, the index of a card that is not out."""
        cdef uint16_t places[MOST_CARDS]
        cdef size_t i, place, count = len(cards)
        cdef const uint8_t *codes = cards
        if at_random and 0 < count <= self.size:
            self.draw_places(places, count)
        cdef uint8_t *order = self.order()
        cdef int lacking = first_lacking(cards, order, self.top)
        if lacking >= 0:
            return lacking
        for i in range(count):
            place = places[i] if at_random else i if on_top else self.size - self.top
            (<uint8_t *>memchr(order, codes[i], self.top))[0] = order[self.top - 1]
            self.top -= 1
            memmove(order + self.top, order + self.top + 1, place)
            order[self.top + place] = codes[i]
        self.mixes += at_random and count > 0
        return -1

    @cython.critical_section
    def _remove(self, bytes cards not None):
        """Returns -1; or, having changed nothing, the index of a card that is not in the deck."""
        cdef uint8_t *top = self.order() + self.top
        cdef uint8_t card
        cdef int lacking = first_lacking(cards, top, self.size - self.top)
        if lacking >= 0:
            return lacking
        for card in cards:
            memmove(top + 1, top, <uint8_t *>memchr(top, card, self.size - self.top) - top)
            top[0] = card
            top += 1
            self.top += 1
        return -1

    @cython.critical_section
    def _face(self, size_t code):
        return self.faces[code] if code < <size_t>len(self.faces) else None

    @cython.critical_section
    def _own_codes(self, cards):
        """The codes of a list of cards as this deck deals them; None for anything else."""
        if not isinstance(cards, list):
            return None
        for card in cards:
            if not (isinstance(card, int) and 0 <= card < len(self.faces)):
                return None
            if card is not self.faces[card]:
                return None
        return bytes(cards)

    @cython.critical_section
    def __len__(self):
        return self.size - self.top

    cdef const uint8_t *top_cards(self, size_t count) except NULL:
        if count > self.size - self.top or self.decks == NULL:
            raise InputError(
                f"too many cards: {count:,} were asked for and the deck has {self.size - self.top}"
            )
        return self.order() + self.top

    @cython.critical_section
    def _take(self, n, bint remove):
        cdef size_t i, count = n if type(n) is int and 0 <= n < 4096 else checked_count(n)
        hand = Hand()
        cdef const uint8_t *cards = self.top_cards(count)
        for i in range(count):
            PyList_Append(hand, self.faces[cards[i]])
        if remove and count:
            self.top, self.drawn = self.top + count, True
        return hand

    @cython.critical_section
    def _snapshot(self):
        """The whole order, how many cards of it are gone, `shuffles`, `mixes` and `drawn`."""
        self.follow_fork()
        order = PyBytes_FromStringAndSize(<char *>self.order(), self.size)
        return order, self.top, self.shuffles, self.mixes, self.drawn


cdef bint checked_flag(gather) except -1:
    if gather not in (True, False):
        raise InputTypeError(f"gather must be True or False, not {brief(gather)}")
    return gather


cdef size_t checked_count(n) except? 0:
    return whole_number(n, "n", 0, 1 << 30)


def draw_codes(DeckOrder deck not None, size_t count):
    """Like `draw`, as bytes."""
    with cython.critical_section(deck):
        cards = PyBytes_FromStringAndSize(<const char *>deck.top_cards(count), count)
        deck.top, deck.drawn = deck.top + count, deck.drawn or count > 0
    return cards
