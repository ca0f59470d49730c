"""Where the pickles of earlier releases look for classes that have since moved.

New pickles name a class by its public path, such as fastdeck.Deck, so this table does not grow.
"""

import functools
import importlib
import sys
from types import ModuleType
from typing import Any

# A module that is gone, and the public classes that it had.
_MOVED = {
    "cards.holding": ["Holding"],
    "cards.ranges": ["Range"],
    "dealing.games": ["Game", "Round", "Stage"],
    "dealing.source": [],
    "montecarlo": [],
    "montecarlo.equities": ["Equities"],
    "montecarlo.equity_result": ["Equity"],
    "montecarlo.estimate": ["Comparison", "Estimate"],
    "montecarlo.histogram_result": ["Histogram"],
    "montecarlo.pots": ["Equity"],
    "montecarlo.range_equity": ["RangeEquity"],
    "scoring.hands": ["Category", "Description"],
    "scoring.ladder": ["Category"],
}


class _Source:
    """How a pickled Dealer once held its known cards and its seed."""

    def __setstate__(self, fields: dict[str, Any]) -> None:
        self.fields = fields


def _moved_class(module: str, name: str) -> object:
    if name not in _MOVED[module]:
        raise AttributeError(f"module 'fastdeck.{module}' has no attribute {name!r}")
    return getattr(importlib.import_module("fastdeck"), name)


def keep_old_names() -> None:
    for name in _MOVED:
        module = sys.modules[f"fastdeck.{name}"] = ModuleType(f"fastdeck.{name}")
        vars(module)["__getattr__"] = functools.partial(_moved_class, name)
    vars(sys.modules["fastdeck.dealing.source"])["Source"] = _Source
