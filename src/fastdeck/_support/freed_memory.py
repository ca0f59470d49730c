"""The means by which the batches of a run reuse each other's memory."""

import threading

from fastdeck._core.pools import Pool, set_handler

_of_thread = threading.local()


class ReusedMemory:
    """A context that keeps the blocks that NumPy frees. The thread keeps them for its next task."""

    def __enter__(self) -> None:
        self._pool = getattr(_of_thread, "pool", None) or Pool()
        _of_thread.pool = self._pool
        self._before = set_handler(self._pool.handler)

    def __exit__(self, *_: object) -> None:
        set_handler(self._before)
