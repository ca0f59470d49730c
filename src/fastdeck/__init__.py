"""Shuffle, deal and score cards for Monte Carlo work: fast, exactly fair and reproducible."""

from fastdeck import naive
from fastdeck._core.kernels import kernel, kernels
from fastdeck.cards.arrays import parse_cards
from fastdeck.cards.card import Card
from fastdeck.cards.display import format_cards
from fastdeck.cards.names import UNKNOWN
from fastdeck.dealing.bulk import deal, redeal, shuffled
from fastdeck.dealing.deck import Deck
from fastdeck.errors import FastdeckError

__version__ = "0.1.0"
