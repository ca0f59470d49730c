"""A NumPy allocator that keeps freed blocks, so that each batch takes the memory of the last.

Otherwise the system may take them back, as it does at once on a Dask worker, and every batch then
faults its pages in afresh. NumPy's handler belongs to a context, so the process is left as it is.
"""

from numpy._core._multiarray_umath import _ARRAY_API

cimport cython
from cpython.object cimport PyObject
from cpython.pycapsule cimport PyCapsule_GetPointer, PyCapsule_New
from cpython.pythread cimport (
    NOWAIT_LOCK, PyThread_acquire_lock, PyThread_allocate_lock, PyThread_free_lock,
    PyThread_release_lock, PyThread_type_lock,
)
from cpython.ref cimport Py_INCREF, Py_XDECREF
from libc.stdint cimport uint8_t
from libc.stdlib cimport calloc, free
from libc.string cimport memmove, memset, strcpy


cdef enum:
    # The places of PyDataMem_SetHandler and PyDataMem_GetHandler in NumPy's table, which are fixed.
    SET_HANDLER = 304
    GET_HANDLER = 305
    SMALLEST = 1 << 13  # bytes of a block that is kept
    LARGEST = 1 << 24
    MOST_BYTES = 1 << 25
    MOST_BLOCKS = 256

cdef struct Allocator:  # NumPy's PyDataMemAllocator
    void *context
    void *(*malloc)(void *context, size_t size) noexcept nogil
    void *(*calloc)(void *context, size_t count, size_t item_size) noexcept nogil
    void *(*realloc)(void *context, void *memory, size_t size) noexcept nogil
    void (*free)(void *context, void *memory, size_t size) noexcept nogil

cdef struct Handler:  # NumPy's PyDataMem_Handler
    char name[127]
    uint8_t version
    Allocator allocator

cdef struct Block:
    void *memory
    size_t size

cdef struct Store:
    Handler handler
    Allocator source  # where new blocks come from
    PyObject *source_owner
    # It is never waited for, since a fork could leave it held. Without it, `source` serves.
    PyThread_type_lock lock
    bint is_closed
    size_t count, total
    Block blocks[MOST_BLOCKS]  # oldest first

ctypedef object (*Setter)(object)
ctypedef object (*Getter)()

cdef void **numpy_table = <void **>PyCapsule_GetPointer(_ARRAY_API, NULL)


cdef inline bint is_kept(size_t size) noexcept nogil:
    """Say whether a block of this size is kept once it is freed."""
    return SMALLEST <= size <= LARGEST


cdef size_t rounded(size_t size) noexcept nogil:
    """Round up by at most a quarter, so that arrays of nearly one size can share a block."""
    cdef size_t step = SMALLEST // 4
    if not is_kept(size):
        return size
    while 8 * step < size:
        step *= 2
    return (size + step - 1) // step * step


cdef void *take_block(Store *store, size_t place) noexcept nogil:
    """Take a block out of the store, and return its memory."""
    cdef Block block = store.blocks[place]
    store.count -= 1
    store.total -= block.size
    memmove(store.blocks + place, store.blocks + place + 1, (store.count - place) * sizeof(Block))
    return block.memory


cdef void drop_oldest(Store *store) noexcept nogil:
    """Give the oldest block back to where it came from."""
    cdef size_t size = store.blocks[0].size
    store.source.free(store.source.context, take_block(store, 0), size)


cdef void *reused(Store *store, size_t size) noexcept nogil:
    """Return the latest kept block of this size, which is likeliest to be in the cache, or NULL."""
    cdef void *memory = NULL
    cdef size_t place
    if is_kept(size) and PyThread_acquire_lock(store.lock, NOWAIT_LOCK):
        for place in reversed(range(store.count)):
            if store.blocks[place].size == size:
                memory = take_block(store, place)
                break
        PyThread_release_lock(store.lock)
    return memory


cdef void *allocate(void *context, size_t size) noexcept nogil:
    """Serve as NumPy's malloc."""
    cdef Store *store = <Store *>context
    cdef void *memory = reused(store, rounded(size))
    return memory if memory else store.source.malloc(store.source.context, rounded(size))


cdef void *allocate_zeros(void *context, size_t count, size_t item_size) noexcept nogil:
    """Serve as NumPy's calloc."""
    cdef Store *store = <Store *>context
    if count > LARGEST or item_size > LARGEST or not is_kept(count * item_size):
        return store.source.calloc(store.source.context, count, item_size)
    cdef void *memory = allocate(context, count * item_size)
    return memset(memory, 0, count * item_size) if memory else NULL


cdef void *resize(void *context, void *memory, size_t size) noexcept nogil:
    """Serve as NumPy's realloc."""
    cdef Store *store = <Store *>context
    return store.source.realloc(store.source.context, memory, rounded(size))


cdef void release(void *context, void *memory, size_t size) noexcept nogil:
    """Serve as NumPy's free, and keep the block if it is of a size to keep."""
    cdef Store *store = <Store *>context
    size = rounded(size)
    if memory != NULL and is_kept(size) and PyThread_acquire_lock(store.lock, NOWAIT_LOCK):
        if not store.is_closed:
            while store.count == MOST_BLOCKS or store.total + size > MOST_BYTES:
                drop_oldest(store)
            store.blocks[store.count] = Block(memory, size)
            store.count += 1
            store.total += size
            memory = NULL
        PyThread_release_lock(store.lock)
    if memory:
        store.source.free(store.source.context, memory, size)


cdef void destroy(object capsule) noexcept:
    """Free the store. Each array holds its handler's capsule, so they have all been freed."""
    cdef Store *store = <Store *>PyCapsule_GetPointer(capsule, "mem_handler")
    while store.count:
        drop_oldest(store)
    Py_XDECREF(store.source_owner)
    PyThread_free_lock(store.lock)
    free(store)


@cython.no_gc
cdef class Pool:
    """A store of up to 32 MB of freed blocks, which its `handler` keeps while the pool lives."""

    cdef Store *store
    cdef readonly object handler

    def __cinit__(self):
        source = (<Getter>numpy_table[GET_HANDLER])()
        cdef Handler *current = <Handler *>PyCapsule_GetPointer(source, "mem_handler")
        cdef Store *store = <Store *>calloc(1, sizeof(Store))
        if store != NULL:
            store.lock = PyThread_allocate_lock()
        if store == NULL or store.lock == NULL:
            free(store)
            raise MemoryError
        Py_INCREF(source)
        store.source_owner = <PyObject *>source
        store.source = current.allocator
        strcpy(store.handler.name, "fastdeck")
        store.handler.version = 1
        store.handler.allocator = Allocator(store, allocate, allocate_zeros, resize, release)
        self.handler = PyCapsule_New(store, "mem_handler", destroy)
        self.store = store

    def __dealloc__(self):
        # An array that outlives its pool keeps the handler, and should not keep the blocks too.
        if self.store != NULL and PyThread_acquire_lock(self.store.lock, NOWAIT_LOCK):
            self.store.is_closed = True
            while self.store.count:
                drop_oldest(self.store)
            PyThread_release_lock(self.store.lock)


def set_handler(handler):
    """Make this the handler of the current context, and return the one before."""
    return (<Setter>numpy_table[SET_HANDLER])(handler)
