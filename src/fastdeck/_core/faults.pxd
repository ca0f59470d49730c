cdef void record_fault(const char *message) noexcept nogil
