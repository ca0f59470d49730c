"""The choice of kernel. This module alone is linked with the C in simd/."""

import os

from fastdeck.errors import InputError

from fastdeck._core.simd cimport fd_kernel, fd_kernel_at


cdef extern const fd_kernel fd_portable
cdef const fd_kernel *chosen = NULL


cdef const fd_kernel *active() except NULL:
    """Return the kernel in use."""
    # Chosen at first use, so that a bad setting is an ordinary error and not a failed import.
    if chosen == NULL:
        use(os.environ.get("FASTDECK_KERNEL") or kernels()[0])
    return chosen


cdef const fd_kernel *portable() noexcept nogil:
    """Return the scalar kernel, which runs everywhere and needs the least setting up."""
    return &fd_portable


def kernels():
    """kernels()\n--\n
    List the kernels that this processor can run.

    Returns
    -------
    tuple of str
        Their names, fastest first. All give the same results.
    """
    names = []
    while fd_kernel_at(len(names)) != NULL:
        names.append(fd_kernel_at(len(names)).name.decode())
    return tuple(names)


def kernel():
    """kernel()\n--\n
    Name the kernel in use. The environment variable FASTDECK_KERNEL forces one.

    Returns
    -------
    str
        "avx512", "avx512bw", "avx2", "neon" or "portable".
    """
    return active().name.decode()


def use(name):
    """Make this the kernel in use, for the whole process."""
    global chosen
    names = kernels()
    if name not in names:
        raise InputError(f"FASTDECK_KERNEL is {name!r}, but this processor runs {', '.join(names)}")
    chosen = fd_kernel_at(names.index(name))
