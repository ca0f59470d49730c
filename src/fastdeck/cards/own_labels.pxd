cdef bint is_card(item) except -1
cdef bint is_standard_card(item) except -1
