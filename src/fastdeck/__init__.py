"""Shuffle, deal and score cards for Monte Carlo work: fast, exactly fair and reproducible."""

import importlib
from typing import TYPE_CHECKING

from fastdeck._support.old_names import keep_old_names
from fastdeck.errors import AmbiguousInputWarning as AmbiguousInputWarning
from fastdeck.errors import FastdeckError as FastdeckError

__version__ = "0.4.0"

# Each module loads when one of its names is first used, so a program pays only for its subjects.
_NAMES = {
    "_core.kernels": ["kernel", "kernels"],
    "_support.seeds": ["STREAM_VERSION"],
    "capi": ["get_include"],
    "cards.arrays": ["parse_cards"],
    "cards.card": ["Card", "Hand"],
    "cards.display": ["format_cards"],
    "cards.names": ["UNKNOWN"],
    "cards.ranks_and_suits": ["ranks", "suits"],
    "cards.tallies": ["CONTROLS", "HCP", "counts", "losers", "masks", "suit_lengths", "tally"],
    "dealing.bulk": ["deal", "redeal", "shuffled"],
    "dealing.dealer": ["Dealer"],
    "dealing.deals": ["Deals"],
    "dealing.deck": ["Deck"],
    "dealing.game": ["Game"],
    "dealing.reshuffling": ["reshuffle"],
    "dealing.shoes": ["Shoes"],
    "dealing.table": ["Table"],
    "fairness.audit": ["audit"],
    "fairness.report": ["Report"],
    "hidden.hands": ["deal_hidden"],
    "holdings.holding": ["Holding"],
    "odds.equities": ["equities"],
    "odds.equities_result": ["Equities"],
    "odds.equity": ["equity"],
    "odds.equity_result": ["Equity"],
    "odds.range_equity": ["RangeEquity", "range_equity"],
    "ranges.range": ["Range"],
    "reading.files": ["load"],
    "rules": ["Round", "Stage"],
    "scoring.description": ["Description", "describe"],
    "scoring.evaluation": ["evaluate"],
    "scoring.rankings": ["Category"],
    "scoring.scores": ["category"],
    "scoring.showdown": ["showdown"],
    "scoring.showdown_result": ["Showdown"],
    "simulation.estimate": ["Comparison", "Estimate"],
    "simulation.histogram": ["histogram"],
    "simulation.histogram_result": ["Histogram"],
    "simulation.simulate": ["simulate"],
    "symmetry.suit_index": ["SuitIndex"],
}
_HOMES = {name: module for module, names in _NAMES.items() for name in names}

if TYPE_CHECKING:
    from fastdeck import naive as naive
    from fastdeck._core.kernels import kernel as kernel
    from fastdeck._core.kernels import kernels as kernels
    from fastdeck._support.seeds import STREAM_VERSION as STREAM_VERSION
    from fastdeck.capi import get_include as get_include
    from fastdeck.cards.arrays import parse_cards as parse_cards
    from fastdeck.cards.card import Card as Card
    from fastdeck.cards.card import Hand as Hand
    from fastdeck.cards.display import format_cards as format_cards
    from fastdeck.cards.names import UNKNOWN as UNKNOWN
    from fastdeck.cards.ranks_and_suits import ranks as ranks
    from fastdeck.cards.ranks_and_suits import suits as suits
    from fastdeck.cards.tallies import CONTROLS as CONTROLS
    from fastdeck.cards.tallies import HCP as HCP
    from fastdeck.cards.tallies import counts as counts
    from fastdeck.cards.tallies import losers as losers
    from fastdeck.cards.tallies import masks as masks
    from fastdeck.cards.tallies import suit_lengths as suit_lengths
    from fastdeck.cards.tallies import tally as tally
    from fastdeck.dealing.bulk import deal as deal
    from fastdeck.dealing.bulk import redeal as redeal
    from fastdeck.dealing.bulk import shuffled as shuffled
    from fastdeck.dealing.dealer import Dealer as Dealer
    from fastdeck.dealing.deals import Deals as Deals
    from fastdeck.dealing.deck import Deck as Deck
    from fastdeck.dealing.game import Game as Game
    from fastdeck.dealing.reshuffling import reshuffle as reshuffle
    from fastdeck.dealing.shoes import Shoes as Shoes
    from fastdeck.dealing.table import Table as Table
    from fastdeck.fairness.audit import audit as audit
    from fastdeck.fairness.report import Report as Report
    from fastdeck.hidden.hands import deal_hidden as deal_hidden
    from fastdeck.holdings.holding import Holding as Holding
    from fastdeck.odds.equities import equities as equities
    from fastdeck.odds.equities_result import Equities as Equities
    from fastdeck.odds.equity import equity as equity
    from fastdeck.odds.equity_result import Equity as Equity
    from fastdeck.odds.range_equity import RangeEquity as RangeEquity
    from fastdeck.odds.range_equity import range_equity as range_equity
    from fastdeck.ranges.range import Range as Range
    from fastdeck.reading.files import load as load
    from fastdeck.rules import Round as Round
    from fastdeck.rules import Stage as Stage
    from fastdeck.scoring.description import Description as Description
    from fastdeck.scoring.description import describe as describe
    from fastdeck.scoring.evaluation import evaluate as evaluate
    from fastdeck.scoring.rankings import Category as Category
    from fastdeck.scoring.scores import category as category
    from fastdeck.scoring.showdown import showdown as showdown
    from fastdeck.scoring.showdown_result import Showdown as Showdown
    from fastdeck.simulation.estimate import Comparison as Comparison
    from fastdeck.simulation.estimate import Estimate as Estimate
    from fastdeck.simulation.histogram import histogram as histogram
    from fastdeck.simulation.histogram_result import Histogram as Histogram
    from fastdeck.simulation.simulate import simulate as simulate
    from fastdeck.symmetry.suit_index import SuitIndex as SuitIndex
else:
    __all__ = [*_HOMES, "AmbiguousInputWarning", "FastdeckError", "naive"]

    def __getattr__(name: str) -> object:
        if name == "naive":
            return importlib.import_module("fastdeck.naive")
        if name not in _HOMES:
            raise AttributeError(f"module 'fastdeck' has no attribute {name!r}")
        found = globals()[name] = getattr(importlib.import_module(f"fastdeck.{_HOMES[name]}"), name)
        return found

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]


keep_old_names()
