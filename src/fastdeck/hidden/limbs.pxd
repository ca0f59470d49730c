# Arithmetic on whole numbers that are held in 64-bit limbs, lowest first.

from libc.stdint cimport uint64_t

from fastdeck._core.simd cimport fd_high_product


cdef inline void add(uint64_t *total, const uint64_t *more, int limbs) noexcept nogil:
    """Add `more` to `total`, in place."""
    cdef uint64_t carry = 0
    cdef uint64_t limb
    cdef int i
    for i in range(limbs):
        limb = total[i] + carry
        total[i] = limb + more[i]
        carry = (limb < carry) + (total[i] < limb)


cdef inline void subtract(uint64_t *number, const uint64_t *less, int limbs) noexcept nogil:
    """Subtract `less` from `number`, in place."""
    cdef uint64_t borrow = 0
    cdef uint64_t limb
    cdef int i
    for i in range(limbs):
        limb = number[i]
        number[i] = limb - less[i] - borrow
        borrow = (limb < less[i]) | (limb - less[i] < borrow)


cdef inline void multiply(uint64_t *number, uint64_t factor, int limbs) noexcept nogil:
    """Multiply `number` by `factor`, in place."""
    cdef uint64_t carry = 0
    cdef uint64_t high
    cdef int i
    for i in range(limbs):
        high = fd_high_product(number[i], factor)
        number[i] = number[i] * factor + carry
        carry = high + (number[i] < carry)


cdef inline bint is_less(const uint64_t *number, const uint64_t *bound, int limbs) noexcept nogil:
    """Say whether `number` is below `bound`."""
    cdef int i
    for i in reversed(range(1, limbs)):
        if number[i] != bound[i]:
            return number[i] < bound[i]
    return number[0] < bound[0]


cdef inline int bit_length(const uint64_t *number, int limbs) noexcept nogil:
    """Count the bits of `number`, up to its highest 1."""
    cdef int top = limbs - 1
    cdef int bits = 0
    while top and not number[top]:
        top -= 1
    while bits < 64 and number[top] >> bits:
        bits += 1
    return 64 * top + bits
