from libc.stdint cimport uint8_t


cdef enum:
    NOT_PLAIN = -1

cdef Py_ssize_t read_plain(cards, uint8_t *out, Py_ssize_t room) except -2
cdef Py_ssize_t read_plain_rows(rows, uint8_t *out, Py_ssize_t room, Py_ssize_t *width) except -2
