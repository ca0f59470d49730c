/* fastdeck's interface for C and C++. fastdeck.get_include() gives this folder, and there is
 * nothing to link with.
 *
 * Call fastdeck_import() once in each source file that uses it. That and fastdeck_handle() need the
 * GIL. The other functions do not, and any number of threads may call them at once. */
#ifndef FASTDECK_H
#define FASTDECK_H

#include <Python.h>
#include <stddef.h>
#include <stdint.h>

/* Later versions only add to the end of fastdeck_functions, so what is built now keeps working. */
#define FASTDECK_API_VERSION 2
#define FASTDECK_CAPSULE "fastdeck.capi.functions.capsule"

enum {
    FASTDECK_BAD_CARD = -1,     /* a card repeats, or is not one of the 52 */
    FASTDECK_BAD_SIZE = -2,     /* a null pointer, or the wrong number of cards */
    FASTDECK_BAD_START = -3,    /* the deals would pass number 2^64 - 1 */
    FASTDECK_BAD_HANDLE = -4,   /* it is not from fastdeck_handle() */
    FASTDECK_NO_MEMORY = -5,
    FASTDECK_NOT_IMPORTED = -6  /* fastdeck_import() has not succeeded in this source file */
};

typedef struct {
    int version;
    int (*evaluate)(const uint8_t *cards, size_t count);
    PyObject *(*handle)(PyObject *dealer);
    int (*width)(PyObject *handle);
    int (*fill)(PyObject *handle, uint8_t *out, size_t rows, size_t width, uint64_t start);
    /* From version 2 */
    int (*reshuffle)(PyObject *handle, uint8_t *pile, size_t count, uint64_t number, uint32_t k);
} fastdeck_functions;

static const fastdeck_functions *fastdeck_api = NULL;

/* Returns 0, or -1 with a Python exception set. */
static inline int fastdeck_import(void) {
    PyObject *module = PyImport_ImportModule("fastdeck.capi.functions");
    if (!module) return -1;
    Py_DECREF(module);
    const fastdeck_functions *found =
        (const fastdeck_functions *)PyCapsule_Import(FASTDECK_CAPSULE, 0);
    if (!found) return -1;
    if (found->version < FASTDECK_API_VERSION) {
        PyErr_Format(PyExc_ImportError,
                     "this module needs version %d of fastdeck's C interface, not %d: "
                     "upgrade fastdeck",
                     FASTDECK_API_VERSION, found->version);
        return -1;
    }
    fastdeck_api = found;
    return 0;
}

/* The score of five to seven cards, from 1 to 7462 as in Python; or an error, below 0. */
static inline int fastdeck_evaluate(const uint8_t *cards, size_t count) {
    return fastdeck_api ? fastdeck_api->evaluate(cards, count) : FASTDECK_NOT_IMPORTED;
}

/* A new reference to an object that stands for a Dealer; or NULL with a Python exception set. */
static inline PyObject *fastdeck_handle(PyObject *dealer) {
    return fastdeck_api || fastdeck_import() == 0 ? fastdeck_api->handle(dealer) : NULL;
}

/* The number of cards in a deal; or an error, below 0. */
static inline int fastdeck_width(PyObject *handle) {
    return fastdeck_api ? fastdeck_api->width(handle) : FASTDECK_NOT_IMPORTED;
}

/* Writes the deals from `start` on to the rows * width bytes of `out`, as Dealer.fill does.
 * Returns 0; or an error, below 0. */
static inline int fastdeck_fill(PyObject *handle, uint8_t *out, size_t rows, size_t width,
                                uint64_t start) {
    return fastdeck_api ? fastdeck_api->fill(handle, out, rows, width, start)
                        : FASTDECK_NOT_IMPORTED;
}

/* Shuffles the `count` cards of `pile` in place, as Dealer.reshuffle does; at most 4,096.
 * Returns 0; or an error, below 0. */
static inline int fastdeck_reshuffle(PyObject *handle, uint8_t *pile, size_t count, uint64_t number,
                                     uint32_t k) {
    return fastdeck_api ? fastdeck_api->reshuffle(handle, pile, count, number, k)
                        : FASTDECK_NOT_IMPORTED;
}

#endif
