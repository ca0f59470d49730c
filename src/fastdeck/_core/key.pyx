"""A seed as the stream's key."""

from contextvars import ContextVar

from numpy import uint64
from numpy.random import SeedSequence

cimport cython
from cpython.contextvars cimport get_value
from cpython.long cimport PyLong_AsUnsignedLongLongMask
from cpython.pycapsule cimport PyCapsule_GetPointer
from libc.stdint cimport uint8_t, uint32_t, uint64_t

from fastdeck._core.simd cimport (
    FD_BLOCK, RANGED_ROWS, fd_next_word, fd_open, fd_pcg, fd_source,
)


# While a user's statistic or condition runs, this is a list of the deals that it has made.
NOTES = ContextVar("notes", default=None)
MOST_NOTES = 1024  # a function may deal once for every row
cdef object notes_variable = NOTES


cdef struct BitSource:  # the start of NumPy's bitgen_t
    void *state
    uint64_t (*next_uint64)(void *state) noexcept nogil


cdef inline uint32_t scramble(uint32_t word, uint32_t *factor, uint32_t step) noexcept:
    """Hash one word as SeedSequence does, and move the factor on by `step`."""
    word ^= factor[0]
    factor[0] *= step
    word *= factor[0]
    return word ^ word >> 16


cdef inline uint32_t mix(uint32_t word, uint32_t other) noexcept:
    """Mix another word into this one, as SeedSequence does."""
    word = 0xCA01F9DDU * word - 0x4973F715U * other
    return word ^ word >> 16


cdef void derive(const uint64_t *entropy, uint64_t *key) noexcept:
    """Work out SeedSequence(entropy).generate_state(4, uint64), for four words of entropy.

    NumPy promises never to change that, and its own takes longer than dealing a thousand hands.
    """
    cdef uint32_t pool_factor = 0x43B0D7E5U
    cdef uint32_t pool_step = 0x931E8875U
    cdef uint32_t key_factor = 0x8B51F9DDU
    cdef uint32_t key_step = 0x58F38DEDU
    cdef uint32_t[8] halves
    cdef uint32_t[4] pool
    cdef uint32_t mixed_in
    cdef int used_halves = 4
    cdef int half, slot, word
    for half in range(8):
        halves[half] = <uint32_t>(entropy[half // 2] >> half % 2 * 32)
        if halves[half]:
            used_halves = max(used_halves, half + 1)
    for slot in range(4):
        pool[slot] = scramble(halves[slot], &pool_factor, pool_step)
    for half in range(used_halves):
        mixed_in = pool[half] if half < 4 else halves[half]
        for slot in range(4):
            if slot != half:
                pool[slot] = mix(pool[slot], scramble(mixed_in, &pool_factor, pool_step))
    for word in range(4):
        key[word] = scramble(pool[2 * word % 4], &key_factor, key_step)
        key[word] |= <uint64_t>scramble(pool[2 * word % 4 + 1], &key_factor, key_step) << 32


def entropy_from(bit_generator):
    """Draw the 256 bits of Generator.integers(2**64, size=4, dtype=uint64), lowest word first."""
    capsule = bit_generator.capsule
    cdef BitSource *source = <BitSource *>PyCapsule_GetPointer(capsule, "BitGenerator")
    cdef uint8_t drawn[32]
    cdef uint64_t word
    cdef int place, byte
    with bit_generator.lock:
        for place in range(4):
            word = source.next_uint64(source.state)
            for byte in range(8):
                drawn[8 * place + byte] = <uint8_t>(word >> 8 * byte)
    return int.from_bytes(drawn[:32], "little")


cdef class Key:
    """The key of a SeedSequence, or of a whole number that stands for its SeedSequence.

    Unless it `is_watched`, its deals are never taken for repeats.
    """

    def __init__(self, seed, bint is_watched=True):
        cdef uint64_t[4] entropy = [0, 0, 0, 0]
        cdef int word = 0
        self.is_watched = is_watched
        rest = seed
        while type(seed) is int and rest and word < 4:
            entropy[word] = PyLong_AsUnsignedLongLongMask(rest)
            rest >>= 64
            word += 1
        if type(seed) is int and not rest:
            self.entropy = seed
            derive(entropy, self.key)
        else:
            self.sequence = SeedSequence(seed) if type(seed) is int else seed
            self.key = self.sequence.generate_state(4, uint64).tolist()

    @property
    def seed(self):
        """The key's SeedSequence, which is made only once it is asked for."""
        with cython.critical_section(self):
            if self.sequence is None:
                sequence = SeedSequence(self.entropy)
                if self.sequence is None:  # it counts its children, so threads must share one
                    self.sequence = sequence
            return self.sequence

    @seed.setter
    def seed(self, sequence):
        with cython.critical_section(self):
            self.sequence = sequence

    @property
    def words(self):
        """The key's four words of 64 bits."""
        return tuple([self.key[word] for word in range(4)])

    cpdef int note(self, uint32_t purpose, int size, uint64_t start, uint64_t count) except -1:
        """Tell the watch in _support/repeats.py, if it is on, that these deals are being made."""
        notes = get_value(notes_variable)
        if notes is not None and self.is_watched and count and len(notes) < MOST_NOTES:
            notes.append(((*self.words, purpose, size), start, <object>start + count))
        return 0

    def unwatched(self):
        """Return the same key, for deals that are made but may not be used."""
        cdef Key twin = Key.__new__(Key)
        twin.key = self.key
        twin.entropy = self.entropy
        twin.sequence = self.sequence
        return twin

    def of_ranged_row(self, uint64_t number):
        """Return the key of a row of `equities` that has a range."""
        cdef fd_source source = self.source(RANGED_ROWS, 0)
        cdef fd_pcg stream = fd_open(&source, number // FD_BLOCK, number % FD_BLOCK, 0)
        return Key(sum([<object>fd_next_word(&stream) << shift for shift in (0, 32, 64, 96)]))

    def __reduce__(self):
        return Key, (self.seed if self.entropy is None else self.entropy, self.is_watched)

    cdef fd_source source(self, uint32_t purpose, int size) noexcept nogil:
        """Return this key's source of streams for one purpose and size of deck."""
        cdef fd_source source
        source.key = self.key
        source.purpose = purpose
        source.size = size
        return source
