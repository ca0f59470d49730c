cpdef aligned_empty(tuple shape, dtype, Py_ssize_t most)
