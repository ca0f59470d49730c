from libc.stdint cimport uint64_t


cdef uint64_t own_start() noexcept nogil
