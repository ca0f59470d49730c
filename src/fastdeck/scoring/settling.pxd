from libc.stdint cimport uint32_t


cdef int make_pots(
    const double *stakes, const uint32_t *bits, int seats, double pot, double *amounts,
    uint32_t *contenders
) noexcept nogil
