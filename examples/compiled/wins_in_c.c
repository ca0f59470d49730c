/* How often the first of two hold'em seats wins outright, from C. */
#include "fastdeck.h"

static PyObject *wins(PyObject *module, PyObject *arguments) {
    PyObject *dealer;
    Py_ssize_t n, won = 0;
    int status = 0;
    if (!PyArg_ParseTuple(arguments, "On", &dealer, &n)) return NULL;
    PyObject *handle = fastdeck_handle(dealer);
    if (!handle) return NULL;

    Py_BEGIN_ALLOW_THREADS
    uint8_t deals[256][9], mine[7]; /* two cards for each seat, and then the board */
    for (Py_ssize_t start = 0; start < n && status == 0; start += 256) {
        const size_t count = n - start < 256 ? n - start : 256;
        status = fastdeck_fill(handle, &deals[0][0], count, 9, start);
        for (size_t row = 0; row < count && status == 0; row++) {
            memcpy(mine, &deals[row][0], 2);
            memcpy(mine + 2, &deals[row][4], 5);
            won += fastdeck_evaluate(mine, 7) > fastdeck_evaluate(&deals[row][2], 7);
        }
    }
    Py_END_ALLOW_THREADS

    Py_DECREF(handle);
    if (status < 0) return PyErr_Format(PyExc_ValueError, "the dealer must deal hold'em to two");
    return PyLong_FromSsize_t(won);
}

static PyMethodDef methods[] = {{"wins", wins, METH_VARARGS, NULL}, {NULL, NULL, 0, NULL}};
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "wins_in_c", NULL, -1, methods};

PyMODINIT_FUNC PyInit_wins_in_c(void) {
    return fastdeck_import() < 0 ? NULL : PyModule_Create(&definition);
}
