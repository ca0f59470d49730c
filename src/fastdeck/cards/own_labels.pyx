"""The test for cards with names of their own, which most calls put to every card they are given."""

import numpy as np

from cpython.long cimport PyLong_AsLongAndOverflow


cdef enum:
    DEEPEST = 16  # lists within lists

cdef object ndarray = np.ndarray
cdef object card_type = ()  # until `learn_cards`, nothing is a Card
cdef tuple standard_cards = ()


def learn_cards(kind, tuple cards not None):
    """Take the class `Card`, whose module imports this one, and a standard deck's card objects."""
    global card_type, standard_cards
    card_type = kind
    standard_cards = cards


cdef bint is_card(item) except -1:
    """Say whether the item is a `Card`."""
    return type(item) is card_type or isinstance(item, card_type)


cdef bint is_standard_card(item) except -1:
    """Say whether the item is a `Card` with no name of its own."""
    cdef int overflow
    if not is_card(item):
        return False
    cdef long code = PyLong_AsLongAndOverflow(item, &overflow)
    # Most were drawn from a deck, and are known without a look at their attributes.
    if 0 <= code < len(standard_cards) and item is standard_cards[code]:
        return True
    return item._label is None


cdef bint holds_labels(cards, int depth) except -1:
    """Do the work of `has_labels`, at most `depth` lists deep."""
    if type(cards) is int or type(cards) is str or type(cards) is ndarray or cards is None:
        return False
    if is_card(cards):
        return not is_standard_card(cards)
    if not isinstance(cards, (list, tuple, set, frozenset)):
        return bool(getattr(cards, "label", None) or getattr(cards, "labels", None))
    if not depth:
        return False
    items = <list>cards if isinstance(cards, list) else list(cards)
    for item in items:
        if holds_labels(item, depth - 1):
            return True
    return False


def has_labels(cards):
    """Say whether `cards` is, or holds, a card or a deck with names of its own."""
    return holds_labels(cards, DEEPEST + 2)


def labels_of(cards):
    """Return the names of a deck, or of the deck that a hand was drawn from, if it has its own."""
    for _ in range(DEEPEST):
        if not isinstance(cards, (list, tuple, set, frozenset)):
            break
        cards = next(iter(cards), None)
    if type(cards) is int or type(cards) is str or type(cards) is ndarray:
        return None
    labels = cards._deck_labels if is_card(cards) else getattr(cards, "labels", None)
    return labels if type(labels) is tuple else None


def shared_labels(cards):
    """Return the names of the one deck that a list of cards was all drawn from, or else None."""
    if not isinstance(cards, list):
        return None
    labels = labels_of(cards)
    for card in <list>cards:
        if not is_card(card) or card._deck_labels is not labels:
            return None
    return labels
