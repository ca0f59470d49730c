"""The compiled half of Deck. Once a method changes the deck it calls no Python code, so its
critical section, or the GIL, makes it atomic."""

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
    TOP
    BOTTOM
    RANDOM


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


cdef object new_deck(kind):
    return kind.__new__(kind)


cdef size_t copies_among(const uint8_t *cards, size_t count, uint8_t card) noexcept:
    cdef size_t i, copies = 0
    for i in range(count):
        copies += cards[i] == card
    return copies


cdef size_t place_of_copy(const uint8_t *cards, uint8_t card, size_t skipped) noexcept:
    """The place of the copy that has `skipped` others above it. There must be one."""
    cdef size_t place = 0
    while cards[place] != card or skipped:
        skipped -= cards[place] == card
        place += 1
    return place


cdef list drawn_below(randomness, list bounds):
    return [randomness.randrange(bound) % bound for bound in bounds]


cdef class DeckOrder:
    """A subclass gives `_shuffler()`, which is a plan and a key or else a new order as bytes, and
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
    cdef size_t size, filled, current, top, shown
    cdef bytes removed
    cdef uint64_t shuffles, mixes, removals, forks
    cdef bint in_sequence  # whether the last whole shuffle was the one before the next

    def __cinit__(self):
        self._pack = self.removed = b""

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
        cdef bytes pack = composition.cards, order = state.order, removed = state.removed
        cdef tuple labels = composition.labels, own_faces = faces(labels)
        cdef size_t top = state.top, shown = state.shown, size = len(order)
        cdef uint64_t shuffles = state.shuffles, mixes = state.mixes, removals = state.removals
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
        Gather every card and shuffle: deal 0 the first time, then 1, and so on.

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
        self.top = self.shown = self.mixes = self.removals = 0
        self.removed = b""
        self.shuffles += 1
        return self

    cdef int refill(self) except -1:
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
        self.filled = count
        self.current = 0
        self.in_sequence = True
        return 0

    cdef inline int follow_fork(self) except -1:
        if not self._is_seeded and self.forks != forks_so_far():
            self.jump(own_start())
        return 0

    @cython.critical_section
    def _jump(self, uint64_t shuffles):
        self.jump(shuffles)

    cdef void jump(self, uint64_t shuffles) noexcept:
        if self.current:
            memcpy(self.decks, self.order(), self.size)
        self.filled = 1
        self.current = 0
        self.in_sequence = False
        self.shuffles = shuffles
        self.mixes = self.removals = 0
        self.forks = forks_so_far()

    cdef inline uint8_t *order(self) noexcept:
        return self.decks + self.current * self.size

    cdef object randomness(self):
        return self._source if isinstance(self._source, Key) else self._randomness()

    cdef fd_pcg play_stream(self, Key key, uint32_t purpose, uint64_t block) noexcept:
        cdef fd_source source = key.source(purpose, self.size - self.top)
        source.key[2] += self.shuffles
        return fd_open(&source, block, 0, 0)

    cdef int draw_places(self, uint16_t *places, size_t added) except -1:
        """Draw a place in the deck for each of `added` more cards, or with none, the draws of a
        shuffle. It is the last step that may let another thread run."""
        cdef size_t left, i
        cdef fd_pcg stream
        self.follow_fork()
        randomness = self.randomness()
        while not isinstance(randomness, Key):
            left = self.size - self.top
            for i in range(added if added else left):
                bound = left + 1 + i if added else left - i
                places[i] = randomness.randrange(bound) % bound
            if left == self.size - self.top:
                return 0
        left = self.size - self.top
        stream = self.play_stream(randomness, DECK_PLAY, self.mixes)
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
        self.shown = 0
        return 0

    cdef void move_in(self, bytes cards, Place where, const uint16_t *places) noexcept:
        """Move these cards, which are all out, into the deck. `places` is for RANDOM."""
        cdef uint8_t *order = self.order()
        cdef const uint8_t *codes = cards
        cdef size_t i, place, count = len(cards)
        if where == RANDOM and count:
            self.mixes += 1
            self.shown = 0
        elif where == TOP or self.shown == self.size - self.top:
            self.shown += count
        for i in range(count):
            place = places[i] if where == RANDOM else i if where == TOP else self.size - self.top
            (<uint8_t *>memchr(order, codes[i], self.top))[0] = order[self.top - 1]
            self.top -= 1
            memmove(order + self.top, order + self.top + 1, place)
            order[self.top + place] = codes[i]

    cdef bytes still_removed(self, bytes returned):
        """Copies are alike, so cards that come back count as the removed ones only if they all
        can be, or if no drawn copy is left to stay out in their place."""
        cdef bytearray kept = bytearray(self.removed)
        cdef bint are_removed = first_lacking(returned, self.removed, len(self.removed)) < 0
        for card in returned:
            still_out = copies_among(self.order(), self.top, card)
            if are_removed or <size_t>kept.count(card) > still_out:
                kept.remove(card)
        return bytes(kept)

    @cython.critical_section
    def _put(self, bytes cards not None, Place where):
        """Returns -1; or, having changed nothing, the index of a card that is not out."""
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
        """Returns False, having changed nothing, if the deck would be too large."""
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
        """For each card that is removed in turn, how many copies it is chosen among."""
        cdef const uint8_t *top = self.order() + self.top
        cdef const uint8_t *codes = cards
        cdef size_t i, taken
        cdef list choices = []
        for i in range(<size_t>len(cards)):
            taken = copies_among(codes, i, codes[i])
            if copies_among(top, self.shown, codes[i]) > taken:
                choices.append(1)
            else:
                choices.append(copies_among(top, self.size - self.top, codes[i]) - taken)
        return choices

    cdef void move_out(self, uint8_t card, size_t skipped) noexcept:
        cdef uint8_t *top = self.order() + self.top
        cdef size_t place = place_of_copy(top, card, skipped)
        memmove(top + 1, top, place)
        top[0] = card
        self.top += 1
        self.shown -= place < self.shown

    @cython.critical_section
    def _remove(self, bytes cards not None):
        """Returns -1; or, having changed nothing, the index of a card that is not in the deck."""
        cdef fd_pcg stream
        cdef Py_ssize_t i
        cdef int lacking
        cdef list choices, drawn_for = None, draws = None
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
        for i in range(len(cards)):
            if draws is not None:
                self.move_out(cards[i], draws[i])
            elif choices[i] == 1:
                self.move_out(cards[i], 0)
            else:
                stream = self.play_stream(randomness, REMOVALS, self.removals)
                self.removals += 1
                self.move_out(cards[i], draw_below(&stream, choices[i]))
        return -1

    @cython.critical_section
    def _hand(self, bytes cards not None):
        """Return these codes as a Hand of this deck's cards."""
        return self.hand_of(cards, len(cards))

    cdef object hand_of(self, const uint8_t *cards, size_t count):
        cdef size_t i
        hand = PyType_GenericNew(Hand, None, None)
        for i in range(count):
            PyList_Append(hand, self.faces[cards[i]])
        return hand

    @cython.critical_section
    def _own_codes(self, cards):
        """The codes of a list of cards as this deck deals them; None for anything else."""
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
        if count > self.size - self.top or self.decks == NULL:
            raise InputError(
                f"too many cards: {count:,} were asked for and the deck has {self.size - self.top}"
            )
        return PyBytes_FromStringAndSize(<const char *>self.order() + self.top, count)

    cdef bytes take(self, size_t count):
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
        cdef Py_ssize_t start, stop, step = 1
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
    if gather not in (True, False):
        raise InputTypeError(f"gather must be True or False, not {brief(gather)}")
    return gather


cdef inline size_t checked_count(n) except? 0:
    return n if type(n) is int and 0 <= n < MOST_CARDS else whole_number(n, "n", 0, 1 << 30)


def draw_codes(DeckOrder deck not None, size_t count):
    """Draw as `Deck.draw` does, but return bytes."""
    with cython.critical_section(deck):
        return deck.take(count)


def has_removed_cards(DeckOrder deck not None):
    """Say whether a card that `remove` took is still out."""
    with cython.critical_section(deck):
        return bool(deck.removed)
