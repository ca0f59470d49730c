"""The compiled half of Deck.

Once a method changes the deck it calls no Python code, so its critical section, or the GIL, makes
it atomic.
"""

cimport cython
from cpython.bytes cimport PyBytes_FromStringAndSize
from cpython.list cimport PyList_Append
from cpython.type cimport PyType_GenericNew
from libc.stdint cimport UINT64_MAX, uint8_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport free, malloc, realloc
from libc.string cimport memchr, memcpy, memmove, memset

from fastdeck._support.checks import brief, whole_number
from fastdeck.cards.composition import Composition
from fastdeck.cards.hand import Hand
from fastdeck.cards.playing_card import faces
from fastdeck.decks.deck_state import DeckState
from fastdeck.errors import InputError, InputTypeError

from fastdeck._core.forks cimport forks_so_far, own_start
from fastdeck._core.kernels cimport active
from fastdeck._core.key cimport Key
from fastdeck._core.plan cimport Plan
from fastdeck._core.simd cimport (
    DECK_PLAY, FD_OK, MOST_CARDS, REMOVALS, fd_draw, fd_kernel, fd_next_fair_word, fd_open,
    fd_output, fd_pcg, fd_source, no_rows,
)


cpdef enum Place:
    """Where cards go when they are put into a deck."""

    TOP
    BOTTOM
    RANDOM

cdef enum:
    # How many shuffles are made at once, for a deck that is shuffled again and again.
    AHEAD = 128
    AHEAD_IF_LARGE = 32
    LARGE_DECK = 512  # cards; past here a deck is large


cdef inline uint32_t draw_below(fd_pcg *stream, uint32_t bound) noexcept:
    """Draw a fair number below `bound`."""
    cdef uint32_t word = fd_next_fair_word(stream, bound)
    return fd_draw(&word, bound)


cdef inline size_t bound_of(size_t draw, size_t left, size_t added) noexcept:
    """Return how many places a draw chooses among, in putting cards in or else in shuffling."""
    return left + 1 + draw if added else left - draw


cdef int first_lacking(bytes wanted, const uint8_t *cards, size_t count) noexcept:
    """Return the index of the first of `wanted` that `cards` have no copy left for, or -1."""
    cdef uint16_t copies[256]
    cdef size_t place
    cdef const uint8_t *codes = wanted
    memset(copies, 0, sizeof(copies))
    for place in range(count):
        copies[cards[place]] += 1
    for place in range(<size_t>len(wanted)):
        if not copies[codes[place]]:
            return place
        copies[codes[place]] -= 1
    return -1


cdef object new_deck(kind):
    """Return an empty deck of this class, without calling its `__init__`."""
    return kind.__new__(kind)


cdef size_t copies_among(const uint8_t *cards, size_t count, uint8_t card) noexcept:
    """Count the copies of `card` among the first `count` cards."""
    cdef size_t copies = 0
    cdef size_t place
    for place in range(count):
        copies += cards[place] == card
    return copies


cdef size_t place_of_copy(const uint8_t *cards, uint8_t card, size_t skipped) noexcept:
    """Return the place of the copy that has `skipped` others above it. There must be one."""
    cdef size_t place = 0
    while cards[place] != card or skipped:
        if cards[place] == card:
            skipped -= 1
        place += 1
    return place


cdef list drawn_below(randomness, list bounds):
    """Draw a number below each bound from a SystemRandom."""
    return [randomness.randrange(bound) % bound for bound in bounds]


cdef class DeckOrder:
    """The order of a deck's cards, and every change to it.

    A subclass gives `_shuffler()`, which is a plan and a key or else a new order as bytes, and
    `_randomness()`, which is that key or else a SystemRandom.

    The current order always holds every card. DeckState says what the counts mean.
    """

    cdef readonly bytes _pack  # every card, as a shuffle begins with them
    cdef readonly tuple _labels
    cdef readonly bint _is_seeded
    cdef public object _source  # a Key, a SystemRandom, or a function that finds the seed
    cdef Plan plan
    cdef Key key
    cdef tuple faces
    cdef uint8_t *decks  # the current order, and the shuffles that follow it
    cdef size_t size
    cdef size_t filled  # how many orders `decks` holds
    cdef size_t current  # which of them the deck lies in
    cdef size_t top, shown
    cdef bytes removed
    cdef uint64_t shuffles, mixes, removals, forks
    cdef bint in_sequence  # whether the last whole shuffle was the one before the next

    def __cinit__(self):
        self._pack = b""
        self.removed = b""

    def __dealloc__(self):
        free(self.decks)

    cdef int hold(self, const uint8_t *order, size_t size) except -1:
        """Make this the current order, and drop any that follow it."""
        cdef uint8_t *decks = <uint8_t *>malloc(size + 1)
        if decks == NULL:
            raise MemoryError
        if size:
            memcpy(decks, order, size)
        free(self.decks)
        self.decks = decks
        self.size = size
        self.filled = 1
        self.current = 0
        self.in_sequence = False
        return 0

    def _load(self, composition, state, source, bint is_seeded):
        """Take on a Composition, a DeckState and a source of shuffles, all in one step."""
        cdef bytes pack = composition.cards
        cdef bytes order = state.order
        cdef bytes removed = state.removed
        cdef tuple labels = composition.labels
        cdef tuple own_faces = faces(labels)
        cdef size_t top = state.top
        cdef size_t shown = state.shown
        cdef size_t size = len(order)
        cdef uint64_t shuffles = state.shuffles
        cdef uint64_t mixes = state.mixes
        cdef uint64_t removals = state.removals
        if not top <= top + shown <= size == <size_t>len(pack) <= MOST_CARDS:
            raise ValueError("the order does not fit the deck")
        with cython.critical_section(self):
            self.hold(order, size)
            self.top = top
            self.shown = shown
            self.faces = own_faces
            self.plan = None
            self._pack = pack
            self._labels = labels
            self._source = source
            self._is_seeded = is_seeded
            self.removed = removed
            self.shuffles = shuffles
            self.mixes = mixes
            self.removals = removals
            self.forks = forks_so_far()

    @cython.critical_section
    def _twin(self):
        """Return a deck of the same class that lies as this one does."""
        cdef DeckOrder twin = new_deck(type(self))
        twin.hold(self.order(), self.size)
        twin.top = self.top
        twin.shown = self.shown
        twin.faces = self.faces
        twin.plan = self.plan
        twin.key = self.key
        twin._pack = self._pack
        twin._labels = self._labels
        twin._source = self._source
        twin._is_seeded = self._is_seeded
        twin.removed = self.removed
        twin.shuffles = self.shuffles
        twin.mixes = self.mixes
        twin.removals = self.removals
        if not self._is_seeded:
            twin.jump(own_start())
        return twin

    @cython.critical_section
    def shuffle(self, *, gather=None):
        """shuffle($self, *, gather=None)\n--\n
        Gather every card, including those that were drawn, and shuffle.

        A seeded deck's shuffles are the deals of its seed: 0 the first time, then 1, and so on.

        Parameters
        ----------
        gather : bool, optional
            False shuffles only the cards that are in the deck, and leaves `position` alone. It
            must be given while a card that `remove` took is still out.

        Returns
        -------
        Deck
            This deck, as in ``deck.shuffle().draw(5)``.
        """
        if gather is None:
            if self.removed:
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
        if self.plan is not None:
            self.plan.note(self.key, self.shuffles, 1)
        self.top = 0
        self.shown = 0
        self.mixes = 0
        self.removals = 0
        self.removed = b""
        self.shuffles += 1
        return self

    cdef int refill(self) except -1:
        """Make the next shuffle the current order, and perhaps make those after it too."""
        cdef const fd_kernel *kernel = active()
        while self.plan is None:
            pack = self._pack
            source = self._shuffler()
            if pack is not self._pack:  # another thread has added cards
                continue
            if type(source) is bytes:
                if <size_t>len(source) != self.size:
                    raise ValueError("the order does not fit the deck")
                return self.hold(<bytes>source, self.size)
            self.plan, self.key = source
        if self.key is None or <size_t>self.plan.plan.width != self.size:
            raise ValueError("the plan does not fit the deck")
        cdef size_t count = min(self.shuffles_ahead(), UINT64_MAX - self.shuffles)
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
        self.filled = count
        self.current = 0
        self.in_sequence = True
        return 0

    cdef inline size_t shuffles_ahead(self) noexcept:
        """Return how many shuffles to make at once."""
        # Many decks are shuffled just once, so only the second shuffle starts to work ahead.
        if not self.in_sequence:
            return 1
        return AHEAD if self.size <= LARGE_DECK else AHEAD_IF_LARGE

    cdef inline int follow_fork(self) except -1:
        """Jump to shuffles of its own, if the deck has no seed and has been through a fork."""
        if not self._is_seeded and self.forks != forks_so_far():
            self.jump(own_start())
        return 0

    @cython.critical_section
    def _jump(self, uint64_t shuffles):
        self.jump(shuffles)

    cdef void jump(self, uint64_t shuffles) noexcept:
        """Make this the number of the next shuffle, and leave the cards as they lie."""
        if self.current:
            memcpy(self.decks, self.order(), self.size)
        self.filled = 1
        self.current = 0
        self.in_sequence = False
        self.shuffles = shuffles
        self.mixes = 0
        self.removals = 0
        self.forks = forks_so_far()

    cdef inline uint8_t *order(self) noexcept:
        """Return the current order: the cards that are out, and then the deck from its top."""
        return self.decks + self.current * self.size

    cdef object randomness(self):
        """Return the deck's Key, or else its SystemRandom."""
        return self._source if isinstance(self._source, Key) else self._randomness()

    cdef fd_pcg play_stream(self, Key key, uint32_t purpose, uint64_t block) noexcept:
        """Open a stream for a random choice that is made between two whole shuffles."""
        cdef fd_source source = key.source(purpose, self.size - self.top)
        source.key[2] += self.shuffles
        return fd_open(&source, block, 0, 0)

    cdef int draw_places(self, uint16_t *places, size_t added) except -1:
        """Draw a place in the deck for each of `added` more cards, or with none, a shuffle's draws.

        It is the last step that may let another thread run.
        """
        cdef size_t left, draw
        cdef fd_pcg stream
        self.follow_fork()
        randomness = self.randomness()
        while not isinstance(randomness, Key):
            left = self.size - self.top
            for draw in range(added if added else left):
                bound = bound_of(draw, left, added)
                places[draw] = randomness.randrange(bound) % bound
            if left == self.size - self.top:  # or another thread changed the deck meanwhile
                return 0
        left = self.size - self.top
        stream = self.play_stream(randomness, DECK_PLAY, self.mixes)
        for draw in range(added if added else left):
            places[draw] = draw_below(&stream, bound_of(draw, left, added))
        return 0

    cdef int shuffle_the_rest(self) except -1:
        """Shuffle only the cards that are in the deck."""
        cdef uint16_t draws[MOST_CARDS]
        cdef size_t place, partner
        self.draw_places(draws, 0)
        cdef uint8_t *cards = self.order() + self.top
        for place in range(self.size - self.top):
            partner = place + draws[place]
            cards[place], cards[partner] = cards[partner], cards[place]
        self.mixes += 1
        self.shown = 0
        return 0

    cdef void move_in(self, bytes cards, Place where, const uint16_t *places) noexcept:
        """Move these cards, which are all out, into the deck. `places` is for RANDOM."""
        cdef uint8_t *order = self.order()
        cdef const uint8_t *codes = cards
        cdef size_t count = len(cards)
        cdef size_t turn, place
        cdef uint8_t *copy_out
        if where == RANDOM and count:
            self.mixes += 1
            self.shown = 0
        elif where == TOP or self.shown == self.size - self.top:
            self.shown += count
        for turn in range(count):
            if where == RANDOM:
                place = places[turn]
            elif where == TOP:
                place = turn
            else:
                place = self.size - self.top
            # The last card that is out takes this one's slot, which frees the one above the deck.
            copy_out = <uint8_t *>memchr(order, codes[turn], self.top)
            copy_out[0] = order[self.top - 1]
            self.top -= 1
            memmove(order + self.top, order + self.top + 1, place)
            order[self.top + place] = codes[turn]

    cdef bytes still_removed(self, bytes returned):
        """Return the removed cards that are still out, now that these have come back.

        Copies are alike, so cards that come back count as the removed ones only if they all can
        be, or if no drawn copy is left to stay out in their place.
        """
        cdef bytearray kept = bytearray(self.removed)
        cdef bint are_removed = first_lacking(returned, self.removed, len(self.removed)) < 0
        for card in returned:
            still_out = copies_among(self.order(), self.top, card)
            if are_removed or <size_t>kept.count(card) > still_out:
                kept.remove(card)
        return bytes(kept)

    @cython.critical_section
    def _put(self, bytes cards not None, Place where):
        """Put cards back and return -1.

        Or else change nothing, and return the index of a card that is not out.
        """
        cdef uint16_t places[MOST_CARDS]
        cdef size_t count = len(cards)
        if where == RANDOM and 0 < count <= self.size:
            self.draw_places(places, count)
        cdef int lacking = first_lacking(cards, self.order(), self.top)
        if lacking >= 0:
            return lacking
        self.move_in(cards, where, places)
        if self.removed:
            self.removed = self.still_removed(cards)
        return -1

    @cython.critical_section
    def _add(self, bytes cards not None, Place where):
        """Add new cards. Return False, having changed nothing, if the deck would be too large."""
        cdef uint16_t places[MOST_CARDS]
        cdef size_t count = len(cards)
        if where == RANDOM and 0 < count <= MOST_CARDS:
            self.draw_places(places, count)
        if self.size + count > MOST_CARDS:
            return False
        pack = self._pack + cards
        order = cards + PyBytes_FromStringAndSize(<char *>self.order(), self.size)
        self.hold(<bytes>order, len(order))
        self._pack = pack
        self.plan = None
        self.top += count
        self.move_in(cards, where, places)
        return True

    cdef list choices_for(self, bytes cards):
        """Return how many copies each card is chosen among, as they are removed in turn."""
        cdef const uint8_t *top = self.order() + self.top
        cdef const uint8_t *codes = cards
        cdef size_t turn, taken
        cdef list choices = []
        for turn in range(<size_t>len(cards)):
            taken = copies_among(codes, turn, codes[turn])
            if copies_among(top, self.shown, codes[turn]) > taken:
                choices.append(1)
            else:
                choices.append(copies_among(top, self.size - self.top, codes[turn]) - taken)
        return choices

    cdef void move_out(self, uint8_t card, size_t skipped) noexcept:
        """Move out of the deck the copy of `card` that has `skipped` others above it."""
        cdef uint8_t *top = self.order() + self.top
        cdef size_t place = place_of_copy(top, card, skipped)
        memmove(top + 1, top, place)
        top[0] = card
        self.top += 1
        if place < self.shown:
            self.shown -= 1

    @cython.critical_section
    def _remove(self, bytes cards not None):
        """Take cards out and return -1.

        Or else change nothing, and return the index of a card that is not in the deck.
        """
        cdef fd_pcg stream
        cdef Py_ssize_t turn
        cdef int lacking
        cdef list choices
        cdef list draws = None
        cdef list drawn_for = None  # the choices that a SystemRandom made `draws` for
        randomness = None
        self.follow_fork()
        while True:  # Python code may let another thread change the deck, so look again after it
            lacking = first_lacking(cards, self.order() + self.top, self.size - self.top)
            if lacking >= 0:
                return lacking
            choices = self.choices_for(cards)
            if max(choices, default=1) == 1:
                draws = [0] * len(choices)
                break
            if choices == drawn_for or isinstance(randomness, Key):
                break
            randomness = self.randomness()
            if not isinstance(randomness, Key):
                draws = drawn_below(randomness, choices)
                drawn_for = choices
        self.removed += cards
        for turn in range(len(cards)):
            if draws is not None:
                self.move_out(cards[turn], draws[turn])
            elif choices[turn] == 1:
                self.move_out(cards[turn], 0)
            else:
                stream = self.play_stream(randomness, REMOVALS, self.removals)
                self.removals += 1
                self.move_out(cards[turn], draw_below(&stream, choices[turn]))
        return -1

    @cython.critical_section
    def _hand(self, bytes cards not None):
        """Return these codes as a Hand of this deck's cards."""
        return self.hand_of(cards, len(cards))

    cdef object hand_of(self, const uint8_t *cards, size_t count):
        """Return `count` codes as a Hand, without the reading that `Hand()` does."""
        cdef size_t place
        hand = PyType_GenericNew(Hand, None, None)
        for place in range(count):
            PyList_Append(hand, self.faces[cards[place]])
        return hand

    @cython.critical_section
    def _own_codes(self, cards):
        """Return the codes of a list of cards as this deck deals them; None for anything else."""
        if not isinstance(cards, list) or self.faces is None:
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

    cdef bytes top_cards(self, size_t count):
        """Return the top `count` codes, and refuse to give more than the deck has."""
        if count > self.size - self.top or self.decks == NULL:
            raise InputError(
                f"too many cards: {count:,} were asked for and the deck has {self.size - self.top}"
            )
        return PyBytes_FromStringAndSize(<const char *>self.order() + self.top, count)

    cdef bytes take(self, size_t count):
        """Draw the top `count` codes."""
        cards = self.top_cards(count)
        self.top += count
        self.shown -= min(count, self.shown)
        return cards

    @cython.critical_section
    def _draw(self, n):
        cards = self.take(checked_count(n))
        return self.hand_of(cards, len(cards))

    @cython.critical_section
    def _peek(self, n):
        cards = self.top_cards(checked_count(n))
        self.shown = max(self.shown, <size_t>len(cards))
        return self.hand_of(cards, len(cards))

    def _look(self, places):
        """Return the card at a place, or the Hand at a slice of places, counted from the top."""
        cdef bytes left = self._left()
        cdef Py_ssize_t step = 1
        cdef Py_ssize_t start, stop
        if isinstance(places, slice):
            start, stop, step = places.indices(len(left))
            seen = self._hand(left[places])
        else:
            start = range(len(left))[places]
            stop = start + 1
            seen = self.faces[left[start]]
        with cython.critical_section(self):
            if step == 1 and <size_t>start <= self.shown < <size_t>stop:
                self.shown = min(<size_t>stop, self.size - self.top)
        return seen

    @cython.critical_section
    def _left(self):
        """Return the cards that are in the deck, top card first."""
        return self.top_cards(self.size - self.top)

    @cython.critical_section
    def _snapshot(self):
        """Return the deck's Composition and its DeckState."""
        self.follow_fork()
        order = PyBytes_FromStringAndSize(<char *>self.order(), self.size)
        pack = self._pack
        state = DeckState(
            order, self.top, self.shown, self.removed, self.shuffles, self.mixes, self.removals
        )
        return Composition(pack, self._labels), state


cdef bint checked_flag(gather) except -1:
    """Refuse a `gather` that is not True or False."""
    if gather not in (True, False):
        raise InputTypeError(f"gather must be True or False, not {brief(gather)}")
    return gather


cdef inline size_t checked_count(n) except? 0:
    """Read a number of cards, at once if it is a small int."""
    return n if type(n) is int and 0 <= n < MOST_CARDS else whole_number(n, "n", 0, 1 << 30)


def draw_codes(DeckOrder deck not None, size_t count):
    """Draw as `Deck.draw` does, but return bytes."""
    with cython.critical_section(deck):
        return deck.take(count)


def has_removed_cards(DeckOrder deck not None):
    """Say whether a card that `remove` took is still out."""
    with cython.critical_section(deck):
        return bool(deck.removed)
