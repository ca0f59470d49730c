"""The search for the thread whose `prange` loop has met bad input.

Numba's threads do not say who started them.
"""

import dis
import inspect
import sys
import threading
from types import FrameType


def _callee(frame: FrameType) -> object:
    """Return what the frame is calling, if the call names it as `f(...)` or `module.f(...)`."""
    steps = [step for step in dis.get_instructions(frame.f_code) if step.offset <= frame.f_lasti]
    call = steps[-1].positions
    if call is None or "CALL" not in steps[-1].opname:
        return None
    names = {**frame.f_globals, **frame.f_locals}
    callee = None
    for step in steps:
        place = step.positions
        if place is None or (place.lineno, place.col_offset) != (call.lineno, call.col_offset):
            continue
        if step.opname in ("LOAD_ATTR", "LOAD_METHOD"):
            callee = inspect.getattr_static(callee, step.argval, None)
        elif step.opname.startswith("LOAD_"):
            callee = names.get(step.argval)
    return callee


def is_main_threads_loop() -> bool:
    """Say whether the main thread, and no other, is seen to be inside a function of Numba's."""
    from numba.core.dispatcher import Dispatcher

    frames: dict[int, FrameType | None] = dict(sys._current_frames())
    if threading.get_ident() in frames:  # this function's own frame stands on its caller's
        frames[threading.get_ident()] = sys._getframe().f_back
    in_numba = [
        thread
        for thread, frame in frames.items()
        if frame is not None and isinstance(_callee(frame), Dispatcher)
    ]
    return in_numba == [threading.main_thread().ident]
