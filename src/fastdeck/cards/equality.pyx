"""The one rule for comparing with text: a thing equals any text that names it.

`EqualsItsName` is a base for an int or a list, whose `_is_named(text)` gives the answer. It is
compiled, because an `__eq__` in Python would make every other comparison several times as slow.
"""

from cpython.object cimport Py_EQ, Py_NE, Py_TPFLAGS_BASETYPE, Py_TPFLAGS_DEFAULT, PyTypeObject


cdef extern from "Python.h":
    PyTypeObject PyLong_Type, PyList_Type
    int Py_tp_doc, Py_tp_richcompare

    ctypedef struct PyType_Slot:
        int slot
        void *pfunc

    ctypedef struct PyType_Spec:
        const char *name
        int basicsize
        int itemsize
        unsigned int flags
        PyType_Slot *slots

    object PyType_FromSpec(PyType_Spec *spec)


cdef object compare(self, other, int operator):
    """Compare with text by name, and with anything else as a plain int or list does."""
    if isinstance(other, str) and operator in (Py_EQ, Py_NE):
        return self._is_named(other) == (operator == Py_EQ)
    cdef PyTypeObject *plain = &PyLong_Type if isinstance(self, int) else &PyList_Type
    return plain.tp_richcompare(self, other, operator)


cdef const char *DOC = b"A base for an int or a list that equals any text that names it."

# A cdef class would have a `__new__` of its own, and so could not be a base of an IntEnum.
cdef PyType_Slot[3] slots = [
    PyType_Slot(Py_tp_richcompare, <void *>compare),
    PyType_Slot(Py_tp_doc, <void *>DOC),
    PyType_Slot(0, NULL),
]
cdef PyType_Spec spec
spec.name = b"fastdeck.cards.equality.EqualsItsName"
spec.flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE
spec.slots = &slots[0]
EqualsItsName = PyType_FromSpec(&spec)
