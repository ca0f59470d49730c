from fastdeck._core.simd cimport fd_kernel


cdef const fd_kernel *active() except NULL
cdef const fd_kernel *portable() noexcept nogil
