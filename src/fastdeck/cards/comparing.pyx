"""Compiled, because an `__eq__` in Python would make every comparison several times as slow."""

from cpython.object cimport Py_EQ, Py_NE, PyTypeObject


cdef extern from "Python.h":
    PyTypeObject PyLong_Type, PyList_Type


cdef class ChecksText:
    """A base for an int or a list, which calls `_check_text` before it is compared with text."""

    def __richcmp__(self, other, int operator):
        if isinstance(other, str) and operator in (Py_EQ, Py_NE):
            self._check_text(other)
        cdef PyTypeObject *plain = &PyLong_Type if isinstance(self, int) else &PyList_Type
        return plain.tp_richcompare(self, other, operator)
