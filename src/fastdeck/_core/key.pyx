"""A seed as the stream's key."""

from numpy import uint64
from numpy.random import SeedSequence

cimport cython
from libc.stdint cimport uint32_t, uint64_t

from fastdeck._core.simd cimport (
    FD_BLOCK, RANGED_ROWS, fd_next_word, fd_open, fd_pcg, fd_source,
)


cdef inline uint32_t scramble(uint32_t word, uint32_t *factor, uint32_t step) noexcept:
    word ^= factor[0]
    factor[0] *= step
    word *= factor[0]
    return word ^ word >> 16


cdef void derive(uint64_t low, uint64_t high, uint64_t *key) noexcept:
    """SeedSequence(entropy).generate_state(4, uint64) for 128 bits of entropy. NumPy promises
    never to change that, and its own takes longer than dealing a thousand hands."""
    cdef uint32_t[4] pool = [<uint32_t>low, low >> 32, <uint32_t>high, high >> 32]
    cdef uint32_t factor = 0x43B0D7E5U, mixed
    cdef int i, j
    for i in range(4):
        pool[i] = scramble(pool[i], &factor, 0x931E8875U)
    for i in range(4):
        for j in range(4):
            if i != j:
                mixed = scramble(pool[i], &factor, 0x931E8875U)
                mixed = 0xCA01F9DDU * pool[j] - 0x4973F715U * mixed
                pool[j] = mixed ^ mixed >> 16
    factor = 0x8B51F9DDU
    for i in range(4):
        key[i] = scramble(pool[2 * i % 4], &factor, 0x58F38DEDU)
        key[i] |= <uint64_t>scramble(pool[2 * i % 4 + 1], &factor, 0x58F38DEDU) << 32


cdef class Key:
    """From a SeedSequence, or from a whole number that stands for its SeedSequence."""

    def __init__(self, seed):
        if type(seed) is int and not (high := seed >> 64) >> 64:
            self.entropy = seed
            derive(seed - (high << 64), high, self.key)
        else:
            self.sequence = SeedSequence(seed) if type(seed) is int else seed
            self.key = self.sequence.generate_state(4, uint64).tolist()

    @property
    def seed(self):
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
        return tuple([self.key[i] for i in range(4)])

    def of_ranged_row(self, uint64_t number):
        """The key of a row of `equities` that has a range."""
        cdef fd_source source = self.source(RANGED_ROWS, 0)
        cdef fd_pcg stream = fd_open(&source, number // FD_BLOCK, number % FD_BLOCK, 0)
        return Key(sum([<object>fd_next_word(&stream) << shift for shift in (0, 32, 64, 96)]))

    def __reduce__(self):
        return Key, (self.seed if self.entropy is None else self.entropy,)

    cdef fd_source source(self, uint32_t purpose, int size) noexcept nogil:
        cdef fd_source source
        source.key, source.purpose, source.size = self.key, purpose, size
        return source
