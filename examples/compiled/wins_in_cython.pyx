"""How often the first of two hold'em seats wins outright, from Cython."""

from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memcpy

cimport fastdeck.capi as fd

fd.import_fastdeck()


def wins(dealer, uint64_t n):
    cdef uint8_t deals[256][9]  # two cards for each seat, and then the board
    cdef uint8_t mine[7]
    cdef uint64_t start = 0, count, row, won = 0
    handle = fd.handle(dealer)
    with nogil:
        while start < n:
            count = min(n - start, 256)
            if fd.fill(handle, &deals[0][0], count, 9, start) < 0:
                raise ValueError("the dealer must deal hold'em to two")
            for row in range(count):
                memcpy(mine, &deals[row][0], 2)
                memcpy(mine + 2, &deals[row][4], 5)
                won += fd.evaluate(mine, 7) > fd.evaluate(&deals[row][2], 7)
            start += count
    return won
