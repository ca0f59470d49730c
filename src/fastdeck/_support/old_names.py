"""Where the pickles of earlier releases look for their classes, even if those files have moved.

New pickles name a class by its public path, such as fastdeck.Deck, so this table does not grow.
"""

import importlib
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

# Every module that a pickle names, with its folders.
_MODULES = """_support _support.pickling cards cards.card cards.holding cards.ranges dealing
dealing.dealer dealing.deals dealing.deck dealing.games dealing.known dealing.shoes dealing.source
dealing.table errors fairness fairness.report montecarlo montecarlo.equities
montecarlo.equity_result montecarlo.estimate montecarlo.histogram_result montecarlo.pots
montecarlo.range_equity ranges ranges.range rules scoring scoring.description scoring.hands
scoring.ladder scoring.rankings scoring.showdown"""
_OLD_NAMES = {f"fastdeck.{name}" for name in _MODULES.split()}
# The names in them that are not public, and the module that has each now.
_HOMES = {
    "InputError": "fastdeck.errors",
    "InputTypeError": "fastdeck.errors",
    "MissingExtraError": "fastdeck.errors",
    "Result": "fastdeck.fairness.report",
    "SeatHolding": "fastdeck.holdings.conditions",
    "Source": __name__,
    "blank": "fastdeck._support.pickling",
}


class Source:
    """How a pickled Dealer once held its known cards and its seed."""

    def __setstate__(self, fields: dict[str, Any]) -> None:
        self.fields = fields


def _moved(name: str) -> object:
    if name.startswith("_"):
        raise AttributeError(name)
    return getattr(importlib.import_module(_HOMES.get(name, "fastdeck")), name)


class _OldModules:
    """Python's last resort for an import, so it is asked only about modules that are gone."""

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        loader: Any = self
        return ModuleSpec(name, loader, is_package=True) if name in _OLD_NAMES else None

    def create_module(self, spec: ModuleSpec) -> None:
        """An ordinary module will do."""

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = _moved


def keep_old_names() -> None:
    sys.meta_path.append(_OldModules())
