"""Writing to streams that may be closed or full."""

import contextlib
import os
import sys
from typing import TextIO


def flush(stream: TextIO) -> None:
    """Flush a stream, and drop what is left if that fails.

    Otherwise Python would try again, and exit with 120.
    """
    try:
        stream.flush()
    except OSError:
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), stream.fileno())
        raise


def tell(message: str) -> None:
    """Print to standard error. If nobody can read it, the command carries on."""
    if sys.stderr is not None:
        with contextlib.suppress(OSError):
            try:
                print(message, file=sys.stderr)
            finally:
                flush(sys.stderr)
