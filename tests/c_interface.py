"""The C interface through ctypes, and calls of it with any arguments."""

import ctypes
from ctypes import CFUNCTYPE, PYFUNCTYPE, c_int, c_size_t, c_uint32, c_uint64, c_void_p, py_object

import numpy as np

import fastdeck as fd
from fastdeck.capi.functions import capsule

BAD_CARD, BAD_SIZE, BAD_START, BAD_HANDLE = -1, -2, -3, -4


class VersionOne(ctypes.Structure):
    """What extensions have been compiled against, so it can only grow."""

    _fields_ = (
        ("version", c_int),
        ("evaluate", CFUNCTYPE(c_int, ctypes.c_char_p, c_size_t)),
        ("handle", PYFUNCTYPE(py_object, py_object)),
        ("width", CFUNCTYPE(c_int, py_object)),
        ("fill", CFUNCTYPE(c_int, py_object, c_void_p, c_size_t, c_size_t, c_uint64)),
    )


class VersionTwo(VersionOne):
    _fields_ = (("reshuffle", CFUNCTYPE(c_int, py_object, c_void_p, c_size_t, c_uint64, c_uint32)),)


pointer_of = PYFUNCTYPE(c_void_p, py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)
API = VersionTwo.from_address(pointer_of(capsule, b"fastdeck.capi.functions.capsule"))
DEALER = fd.Dealer(players=2, hands={0: "QQ+"}, rng=1)
HANDLES = [API.handle(DEALER), DEALER, None]


def check_any_call(data, handle, count, number, k, null):
    """The buffers end where the sizes say, so a sanitizer sees any step past them."""
    pile, handle = np.frombuffer(data, np.uint8).copy(), HANDLES[handle]
    count = min(count, len(pile)) if count <= 4096 else count
    used, before = pile[len(pile) - min(count, len(pile)) :], pile.copy()
    address = None if null else used.ctypes.data
    score = API.evaluate(None if null else used.tobytes(), count)
    if null or not 5 <= count <= 7:
        assert score == BAD_SIZE
    else:
        is_hand = len(set(used)) == count and used.max() < 52
        assert score == (fd.evaluate(used) if is_hand else BAD_CARD)

    error = (
        BAD_HANDLE
        if handle is not HANDLES[0]
        else BAD_SIZE * (count > 4096 or (null and count > 0))
    )
    assert API.reshuffle(handle, address, count, number, k) == error
    if not error:
        before[len(pile) - count :] = DEALER[number].reshuffle(before[len(pile) - count :], k)
    assert np.array_equal(pile, before)

    rows, width = len(used) // 9, 9 + (k % 5 == 0)
    out = used[len(used) - 9 * rows :]
    status = API.fill(handle, None if null else out.ctypes.data, rows, width, number)
    is_sound = (
        handle is HANDLES[0] and width == 9 and not (null and rows) and number + rows <= 2**64
    )
    assert (status == 0) == is_sound
    assert (
        np.array_equal(out, DEALER[number : number + rows].cards.ravel())
        if is_sound
        else np.array_equal(pile, before)
    )
