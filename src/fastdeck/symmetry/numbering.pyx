"""Numbers deals up to suits, both ways. docs/suit-index.md is the definition."""

cimport cython
from libc.math cimport cbrt, sqrt
from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport calloc, free

from fastdeck._core.grids cimport Grid, grid_of, run_of_hands, run_of_results
from fastdeck._core.simd cimport fd_rows
from fastdeck.symmetry.suits cimport INDEX_BITS, MOST_ROUNDS, Suits, take_digit


cdef enum:
    TOGETHER = 64  # rows that take each step in turn, so that none waits on its last step
    PATTERN_BITS = 21
    SUIT_BITS = 16  # in a set of cards, or in a suit's sets by round
    RENAMINGS = 24  # of the four suits
    LEAST_HASH_BITS = 14

cdef uint64_t NOT_IN_DECK = 1ULL << 63
cdef uint64_t DE_BRUIJN = 0x03F79D71B4CB0A89ULL  # its top six bits differ after every shift
cdef uint64_t[1 << 13] SPREAD  # a set of ranks, with a bit for every fourth card
cdef int ranks_held
for ranks_held in range(1, 1 << 13):
    SPREAD[ranks_held] = (SPREAD[ranks_held >> 1] << 4) | (ranks_held & 1)


cdef inline uint64_t multisets_below(uint64_t index, int later) noexcept nogil:
    """Return C(index + later, later + 1), without passing 64 bits on the way."""
    cdef uint64_t counts[4]
    counts[0] = index
    counts[1] = (index | 1) * ((index + 1) >> 1)
    counts[2] = counts[1] * (index + 2) * 0xAAAAAAAAAAAAAAABULL  # which divides exactly by 3
    counts[3] = (counts[2] >> 2) * (index + 3) + ((counts[2] & 3) * (index + 3) >> 2)
    return counts[later]


cdef inline uint64_t index_with(uint64_t below, int later) noexcept nogil:
    """Return the greatest index that has at most so many `multisets_below` it."""
    cdef double root
    if later == 1:
        root = sqrt(2.0 * below)
    elif later == 2:
        root = cbrt(6.0 * below)
    else:
        root = sqrt(sqrt(24.0 * below))
    cdef uint64_t index = <uint64_t>max(root - 0.5 * later - 0.001, 0.0)  # a low guess
    cdef uint64_t passed = multisets_below(index, later)
    # Differences stay right even if the next count passes 64 bits.
    while multisets_below(index + 1, later) - passed <= below - passed:
        index += 1
        passed = multisets_below(index, later)
    return index


cdef inline void put_in_order(uint64_t *keys, int first, int second) noexcept nogil:
    """Swap two keys if the second is the greater."""
    cdef uint64_t greater = max(keys[first], keys[second])
    cdef uint64_t lesser = min(keys[first], keys[second])
    keys[first] = greater
    keys[second] = lesser


cdef inline uint64_t split_key(uint64_t first, uint64_t second, uint64_t third) noexcept nogil:
    """Return the key of the split that starts with these three patterns."""
    return (first << 2 * PATTERN_BITS) | (second << PATTERN_BITS) | third


cdef inline uint32_t *first_slot(Numbering self, uint64_t key) noexcept nogil:
    """Return where the search for a split's key starts, by Fibonacci hashing."""
    return self.by_hash + (key * 0x9E3779B97F4A7C15ULL >> self.shift)


cdef inline uint64_t number_of_keys(Numbering self, uint64_t *keys) noexcept nogil:
    """Return the number of the deal whose suits have these four keys, which it sorts."""
    cdef uint64_t index_mask = (1ULL << INDEX_BITS) - 1
    cdef uint64_t key, index, below, number
    cdef int suit
    put_in_order(keys, 0, 1)
    put_in_order(keys, 2, 3)
    put_in_order(keys, 0, 2)
    put_in_order(keys, 1, 3)
    put_in_order(keys, 1, 2)

    key = split_key(keys[0] >> INDEX_BITS, keys[1] >> INDEX_BITS, keys[2] >> INDEX_BITS)
    cdef const uint32_t *slot = first_slot(self, key)
    while self.splits[slot[0]].key != key:
        slot += 1
    cdef const Split *split = self.splits + slot[0]

    number = split.first + (keys[3] & index_mask)
    for suit in range(3):
        index = keys[suit] & index_mask
        if suit < 2 and split.later[suit] > 1:  # which is seldom
            below = multisets_below(index, split.later[suit])
        else:  # one formula serves a `later` of 0 or 1, so there is no branch to guess
            below = index + (index * (index - 1) >> 1) * split.later[suit]
        number += split.steps[suit] * below
    return number


cdef inline bint add_rounds(
    Numbering self, const uint8_t *cards, Py_ssize_t stride, Py_ssize_t step, int count,
    uint64_t *keys
) noexcept nogil:
    """Write the four keys of each row, by table. Rows lie `stride` apart, and their cards `step`.

    Return False if a card repeats or is not in the deck.
    """
    cdef uint64_t used[TOGETHER]
    cdef uint64_t bit, held, total, barred, last_step
    cdef const uint64_t *steps = self.suits.steps
    cdef const uint16_t *ordinals = self.suits.ordinals
    cdef uint16_t ranks
    cdef int turn, row, column, suit, size
    for turn in range(self.suits.rounds):
        size = self.suits.sizes[turn]
        for row in range(count):
            held = 0
            total = 0  # which differs from `held` if a card repeats within the round
            for column in range(size):
                bit = self.bits[cards[row * stride + column * step]]
                held |= bit
                total += bit
            barred = used[row] if turn else NOT_IN_DECK
            if (held ^ total) | (held & barred):
                return False
            used[row] = barred | held
            for suit in range(4):
                last_step = keys[4 * row + suit] if turn else 0
                ranks = <uint16_t>(held >> SUIT_BITS * suit)
                keys[4 * row + suit] = steps[last_step + ordinals[ranks]]
        cards += size * step
    return True


cdef inline const Split *split_of(Numbering self, uint64_t number) noexcept nogil:
    """Return the split that a number lies in, by a binary search that has no branch to guess."""
    cdef const uint64_t *firsts = &self.firsts[0]
    cdef size_t count = self.firsts.shape[0]
    cdef size_t lowest = 0
    cdef size_t half
    while count > 1:
        half = count // 2
        lowest += half & -<size_t>(firsts[lowest + half] <= number)
        count -= half
    return self.splits + lowest


cdef inline void indexes_of(
    Numbering self, const Split *split, uint64_t number, uint64_t *indexes
) noexcept nogil:
    """Write the four suits' indexes, for a number that lies in this split.

    Each group of equal patterns has one digit, which starts out at the group's last suit.
    """
    cdef const uint64_t *classes = &self.classes[split - self.splits, 0]
    cdef uint64_t below, index
    cdef int suit, later
    number -= split.first
    for suit in range(3, 0, -1):
        indexes[suit] = take_digit(&number, classes[suit])
    indexes[0] = number
    for suit in range(3):
        later = split.later[suit]
        below = indexes[suit + later]
        if later > 1 or below >> 48:  # which is seldom
            index = index_with(below, later)
            indexes[suit + later] -= multisets_below(index, later)
        else:  # the same steps serve a `later` of 0 or 1, so there is no branch to guess
            index = <int64_t>(sqrt(<int64_t>(8 * below + 1)) - 1) >> 1
            indexes[suit + later] -= index * (index + 1) >> 1
            index = below + (index - below) * later
        indexes[suit] = index


cdef inline void write_cards(
    Numbering self, const Split *split, const uint64_t *indexes, uint8_t *cards
) noexcept nogil:
    """Write the deal whose suits have these indexes in this split. The first suit is spades."""
    cdef uint16_t sets[4][MOST_ROUNDS]
    cdef uint64_t packed[4]
    cdef uint64_t held
    cdef int suit, turn, ranks, _
    cdef bint by_table = self.suits.sets != NULL
    for suit in range(4):
        if by_table:
            packed[suit] = self.suits.sets[self.suits.places[split.patterns[suit]] + indexes[suit]]
        else:
            self.suits.sets_of(split.patterns[suit], indexes[suit], sets[suit])
    for turn in range(self.suits.rounds):
        held = 0
        for suit in range(4):
            ranks = <uint16_t>(packed[suit] >> SUIT_BITS * turn) if by_table else sets[suit][turn]
            held = 2 * held + SPREAD[ranks]
        for _ in range(self.suits.sizes[turn]):
            cards[0] = self.codes[(held & -held) * DE_BRUIJN >> 58]
            cards += 1
            held &= held - 1


cdef int list_cards(Numbering self, ranks) except -1:
    """Fill `bits` and `codes`, for a deck that has these ranks."""
    cdef int code, place, suit
    for code in range(256):
        self.bits[code] = NOT_IN_DECK
    for place in range(len(ranks)):
        for suit in range(4):
            code = 4 * ranks[place] + suit
            self.codes[DE_BRUIJN << (4 * place + suit) >> 58] = code
            self.bits[code] = 1ULL << (SUIT_BITS * suit + place)
    return 0


cdef int list_splits(Numbering self, const uint32_t[:, ::1] patterns) except -1:
    """Allocate and fill `splits`, and the table `by_hash` that finds them."""
    cdef Py_ssize_t count = patterns.shape[0]
    cdef Py_ssize_t row
    cdef Split *split
    cdef uint32_t *slot
    cdef uint64_t step
    cdef int suit
    # A table that is mostly empty nearly always answers at the first look.
    cdef int hash_bits = max(int(4 * count).bit_length(), LEAST_HASH_BITS)
    self.shift = 64 - hash_bits
    self.splits = <Split *>calloc(count, sizeof(Split))
    self.by_hash = <uint32_t *>calloc((1ULL << hash_bits) + count, sizeof(uint32_t))
    if self.splits == NULL or self.by_hash == NULL:
        raise MemoryError
    for row in range(count):
        split = self.splits + row
        split.key = split_key(patterns[row, 0], patterns[row, 1], patterns[row, 2])
        split.first = self.firsts[row]
        split.patterns[3] = patterns[row, 3]
        step = 1
        for suit in range(2, -1, -1):
            if patterns[row, suit] == patterns[row, suit + 1]:
                split.later[suit] = split.later[suit + 1] + 1
            else:
                step *= self.classes[row, suit + 1 + split.later[suit + 1]]
            split.patterns[suit] = patterns[row, suit]
            split.steps[suit] = step
        slot = first_slot(self, split.key)
        while slot[0]:  # split 0 needs no slot, since any empty one leads to it
            slot += 1
        slot[0] = row
    return 0


@cython.final
cdef class Numbering:
    """The numbers of `rounds` of cards from these `ranks` of each suit, given their `Splits`."""

    def __cinit__(self, rounds, ranks, splits):
        self.suits = Suits(rounds, len(ranks))
        self.width = sum(rounds)
        self.firsts = splits.firsts
        self.classes = splits.classes
        list_cards(self, ranks)
        list_splits(self, splits.patterns)

    def __dealloc__(self):
        free(self.splits)
        free(self.by_hash)

    cdef bint number_of(self, const uint8_t *cards, uint64_t *number) noexcept nogil:
        """Number one deal. Return False if a card repeats or is not in the deck."""
        return self.number_spaced(cards, 1, number)

    cdef bint number_spaced(
        self, const uint8_t *cards, Py_ssize_t step, uint64_t *number
    ) noexcept nogil:
        """Do as `number_of` does, for cards that lie `step` apart."""
        cdef uint16_t sets[4][MOST_ROUNDS]
        cdef uint64_t keys[4]
        cdef uint64_t used = NOT_IN_DECK
        cdef uint64_t held, bit
        cdef int turn, suit, _
        if self.suits.steps != NULL:
            if not add_rounds(self, cards, 0, step, 1, keys):
                return False
        else:
            for turn in range(self.suits.rounds):
                held = 0
                for _ in range(self.suits.sizes[turn]):
                    bit = self.bits[cards[0]]
                    if bit & used:
                        return False
                    cards += step
                    held |= bit
                    used |= bit
                for suit in range(4):
                    sets[suit][turn] = held >> SUIT_BITS * suit
            for suit in range(4):
                keys[suit] = self.suits.key_of(sets[suit])
        number[0] = number_of_keys(self, keys)
        return True

    def number(self, deals, numbers):
        """Number one deal, or rows of them.

        Return False if a row repeats a card, or holds one that the deck lacks.
        """
        cdef Grid cards = grid_of(deals, 1)
        cdef uint64_t *out = <uint64_t *>run_of_results(&cards, numbers, sizeof(uint64_t))
        cdef fd_rows rows = run_of_hands(&cards)
        cdef uint64_t keys[4 * TOGETHER]
        cdef const uint8_t *start
        cdef Py_ssize_t first = 0
        cdef Py_ssize_t row, count
        cdef bint numbered = True
        if cards.shape[2] != self.width:
            raise ValueError("the arrays do not fit the rounds")
        with nogil:
            while first < cards.shape[1] and numbered:
                start = rows.cards + first * rows.stride
                if self.suits.steps == NULL:
                    count = 1
                    numbered = self.number_spaced(start, rows.step, &out[first])
                else:
                    count = min(cards.shape[1] - first, TOGETHER)
                    numbered = add_rounds(self, start, rows.stride, rows.step, count, keys)
                    if not numbered:
                        break
                    for row in range(count):
                        out[first + row] = number_of_keys(self, keys + 4 * row)
                first += count
        return numbered

    def cards(self, const uint64_t[::1] numbers not None, uint8_t[:, ::1] out not None):
        """Write one deal of each class.

        The caller has checked the numbers, and nothing else can change them.
        """
        cdef const Split *splits[TOGETHER]
        cdef uint64_t indexes[TOGETHER][4]
        cdef Py_ssize_t first = 0
        cdef Py_ssize_t row, count
        if numbers.shape[0] != out.shape[0] or out.shape[1] != self.width:
            raise ValueError("the arrays do not fit the rounds")
        with nogil:
            while first < out.shape[0]:
                count = min(out.shape[0] - first, TOGETHER)
                for row in range(count):
                    splits[row] = split_of(self, numbers[first + row])
                for row in range(count):
                    indexes_of(self, splits[row], numbers[first + row], indexes[row])
                for row in range(count):
                    write_cards(self, splits[row], indexes[row], &out[first + row, 0])
                first += count

    def ways(self, const uint64_t[::1] numbers not None, int64_t[::1] out not None):
        """Write how many deals each class has.

        Suits that hold the same cards can trade names without making a new deal.
        """
        cdef uint64_t indexes[4]
        cdef const Split *split
        cdef Py_ssize_t row
        cdef int suit, alike, renamings
        if numbers.shape[0] != out.shape[0]:
            raise ValueError("the arrays do not fit each other")
        with nogil:
            for row in range(out.shape[0]):
                split = split_of(self, numbers[row])
                indexes_of(self, split, numbers[row], indexes)
                alike = 1
                renamings = 1
                for suit in range(3):
                    # The run of like suits ends by multiplying, so there is no branch to guess.
                    alike *= (split.later[suit] > 0) & (indexes[suit] == indexes[suit + 1])
                    alike += 1
                    renamings *= alike
                out[row] = RENAMINGS // renamings
