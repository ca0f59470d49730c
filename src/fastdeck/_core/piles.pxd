from libc.stdint cimport uint8_t, uint32_t, uint64_t

from fastdeck._core.key cimport Key


cdef void shuffle_pile_of_deal(
    Key key, uint8_t *pile, int count, uint64_t number, uint32_t k
) noexcept nogil
