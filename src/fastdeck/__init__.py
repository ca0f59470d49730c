"""Shuffle, deal and score cards for Monte Carlo work: fast, exactly fair and reproducible."""

import lazy_loader

from fastdeck._support.old_names import keep_old_names

__version__ = "0.5.0"

# __init__.pyi lists the public names. Each module loads when one of its names is first used, so a
# program pays only for its subjects.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

keep_old_names()
