from libc.stdint cimport uint8_t


cdef Py_ssize_t read_plain(cards, uint8_t *out, Py_ssize_t room) except -2
