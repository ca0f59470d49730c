from libc.stdint cimport uint64_t


cdef uint64_t forks_so_far() noexcept nogil
cpdef uint64_t own_start() except 0
