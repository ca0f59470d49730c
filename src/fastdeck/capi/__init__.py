"""Scoring and dealing from Numba, Cython and C. Nothing else here loads until one of them asks."""

import os


def get_include() -> str:
    """Return the folder of fastdeck.h, for building a C or Cython extension.

    Returns
    -------
    str
        A folder to add to the compiler's include path.
    """
    return os.path.dirname(os.path.abspath(__file__))
