"""Arrays that begin on a multiple of 64 bytes. JAX copies any other, and NumPy promises only 16."""

import numpy as np

from cpython.buffer cimport PyBUF_SIMPLE, PyBuffer_Release, PyObject_GetBuffer
from cpython.bytearray cimport PyByteArray_AS_STRING, PyByteArray_FromStringAndSize


cdef enum:
    ALIGNMENT = 64
    SMALL = 1 << 16  # a bytearray is quicker to make, but only NumPy asks for huge pages

cdef object ndarray = np.ndarray
cdef object uint8 = np.uint8
cdef object BYTE = np.dtype(np.uint8)


cpdef aligned_empty(tuple shape, dtype, Py_ssize_t most):
    """Return an aligned np.empty, or raise MemoryError if it takes more than `most` bytes."""
    cdef Py_buffer view
    cdef size_t address
    dtype = BYTE if dtype is uint8 else np.dtype(dtype)
    size = 1 if dtype is BYTE else dtype.itemsize
    for length in shape:
        size *= length
    if size > most:
        raise MemoryError
    if size < SMALL:
        memory = PyByteArray_FromStringAndSize(NULL, <Py_ssize_t>size + ALIGNMENT)
        address = <size_t>PyByteArray_AS_STRING(memory)
    else:
        memory = np.empty(size + ALIGNMENT, BYTE)
        PyObject_GetBuffer(memory, &view, PyBUF_SIMPLE)
        address = <size_t>view.buf
        PyBuffer_Release(&view)
    return ndarray(shape, dtype, memory, (ALIGNMENT - address % ALIGNMENT) % ALIGNMENT)
