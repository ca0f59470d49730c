"""Shuffle, deal and score cards for Monte Carlo work: fast, exactly fair and reproducible."""

import importlib
from typing import TYPE_CHECKING

from fastdeck import naive
from fastdeck._core.kernels import kernel, kernels
from fastdeck._support.old_names import keep_old_names
from fastdeck._support.seeds import STREAM_VERSION
from fastdeck.capi import get_include
from fastdeck.cards.arrays import parse_cards
from fastdeck.cards.card import Card, Hand
from fastdeck.cards.display import format_cards
from fastdeck.cards.names import UNKNOWN
from fastdeck.cards.tallies import HCP, counts, masks, suit_lengths, tally
from fastdeck.dealing.bulk import deal, redeal, shuffled
from fastdeck.dealing.dealer import Dealer
from fastdeck.dealing.deals import Deals
from fastdeck.dealing.deck import Deck
from fastdeck.dealing.game import Game
from fastdeck.dealing.shoes import Shoes
from fastdeck.dealing.table import Table
from fastdeck.errors import AmbiguousInputWarning, FastdeckError
from fastdeck.hidden.hands import deal_hidden
from fastdeck.holdings.holding import Holding
from fastdeck.odds.equities import equities
from fastdeck.odds.equities_result import Equities
from fastdeck.odds.equity import equity
from fastdeck.odds.equity_result import Equity
from fastdeck.odds.range_equity import RangeEquity, range_equity
from fastdeck.ranges.range import Range
from fastdeck.reading.files import load
from fastdeck.rules import Round, Stage
from fastdeck.scoring.description import Description, describe
from fastdeck.scoring.evaluation import evaluate
from fastdeck.scoring.rankings import Category
from fastdeck.scoring.scores import category
from fastdeck.scoring.showdown import showdown
from fastdeck.scoring.showdown_result import Showdown
from fastdeck.simulation.estimate import Comparison, Estimate
from fastdeck.simulation.histogram import histogram
from fastdeck.simulation.histogram_result import Histogram
from fastdeck.simulation.simulate import simulate

if TYPE_CHECKING:
    from fastdeck.fairness.audit import audit
    from fastdeck.fairness.report import Report
else:

    def __getattr__(name: str) -> object:
        """The audit loads at first use, which keeps importing the package quick."""
        if name not in ("audit", "Report"):
            raise AttributeError(f"module 'fastdeck' has no attribute {name!r}")
        return getattr(importlib.import_module(f"fastdeck.fairness.{name.lower()}"), name)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]


keep_old_names()

__version__ = "0.3.0"

__all__ = [
    "HCP",
    "STREAM_VERSION",
    "UNKNOWN",
    "AmbiguousInputWarning",
    "Card",
    "Category",
    "Comparison",
    "Dealer",
    "Deals",
    "Deck",
    "Description",
    "Equities",
    "Equity",
    "Estimate",
    "FastdeckError",
    "Game",
    "Hand",
    "Histogram",
    "Holding",
    "Range",
    "RangeEquity",
    "Report",
    "Round",
    "Shoes",
    "Showdown",
    "Stage",
    "Table",
    "audit",
    "category",
    "counts",
    "deal",
    "deal_hidden",
    "describe",
    "equities",
    "equity",
    "evaluate",
    "format_cards",
    "get_include",
    "histogram",
    "kernel",
    "kernels",
    "load",
    "masks",
    "naive",
    "parse_cards",
    "range_equity",
    "redeal",
    "showdown",
    "shuffled",
    "simulate",
    "suit_lengths",
    "tally",
]
