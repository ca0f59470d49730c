"""The names that fastdeck's signatures use, for annotating your own code."""

from fastdeck._support.executors import Executor
from fastdeck._support.orders import Order
from fastdeck._support.progress import Progress
from fastdeck._support.results import RowIndex
from fastdeck._support.seeds import Rng
from fastdeck.cards.arrays import Cards, CardsLike
from fastdeck.cards.hand import OneHand
from fastdeck.cards.names import HandStyle, Labels, Style
from fastdeck.dealing.search import Condition
from fastdeck.dealing.seat_types import Seat, Seats
from fastdeck.decks.deck import DeckLike
from fastdeck.export.files import PathLike
from fastdeck.fairness.questions import Statistics
from fastdeck.fairness.sources import Shuffles
from fastdeck.holdings.bounds import Amount
from fastdeck.holdings.terms import ShapeLike
from fastdeck.ranges.range import DealtGame
from fastdeck.ranges.terms import Terms
from fastdeck.reading.selection import Columns
from fastdeck.scoring.scorers import ScoredGame
from fastdeck.simulation.statistic import Grouper, Name, Statistic

__all__ = [
    "Amount",
    "Cards",
    "CardsLike",
    "Columns",
    "Condition",
    "DealtGame",
    "DeckLike",
    "Executor",
    "Grouper",
    "HandStyle",
    "Labels",
    "Name",
    "OneHand",
    "Order",
    "PathLike",
    "Progress",
    "Rng",
    "RowIndex",
    "ScoredGame",
    "Seat",
    "Seats",
    "ShapeLike",
    "Shuffles",
    "Statistic",
    "Statistics",
    "Style",
    "Terms",
]
