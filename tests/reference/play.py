"""A deck in play and a shoe's discards, in plain Python. See docs/stream.md."""

from itertools import count

from reference.stream import draws, fisher_yates, is_fair, pcg_output, pcg_stream

DECK_PLAY, DISCARDS, REMOVALS = 8, 9, 15


def _drawer(key, position, mixes, size, purpose=DECK_PLAY):
    moved = (key[0], key[1], (key[2] + position) % 2**64, key[3])
    stream = pcg_stream(moved, purpose, mixes, size, 0, 0)
    words = (pcg_output(*stream, steps) for steps in count())
    return lambda bound: next(draws(next(w for w in words if is_fair(w, bound)), [bound]))


def shuffled_rest(key, position, mixes, cards):
    deck, below = list(cards), _drawer(key, position, mixes, len(cards))
    for p in range(len(deck)):
        other = p + below(len(deck) - p)
        deck[p], deck[other] = deck[other], deck[p]
    return deck


def put_at_random(key, position, mixes, cards, added):
    deck, below = list(cards), _drawer(key, position, mixes, len(cards))
    for card in added:
        deck.insert(below(len(deck) + 1), card)
    return deck


def discards(key, table, reshuffles, cards, in_play):
    rest = list(cards)
    for card in in_play:
        rest.remove(card)
    stream = pcg_stream(key, DISCARDS, reshuffles, len(rest), 0, table)
    words = (pcg_output(*stream, steps) for steps in count())
    return fisher_yates(rest, lambda slot: words)


def removed(key, position, removals, cards, shown, card):
    """The cards that are left, how many of them are shown, and the new count of removals."""
    places = [place for place, held in enumerate(cards) if held == card]
    place = places[0]
    if place >= shown and len(places) > 1:
        place = places[_drawer(key, position, removals, len(cards), REMOVALS)(len(places))]
        removals += 1
    return cards[:place] + cards[place + 1 :], shown - (place < shown), removals
