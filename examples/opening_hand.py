"""A trading-card player asks how often nine cards hold three lands and both combo pieces."""

import fastdeck as fd

deck = fd.Deck.from_counts({"Land": 24, "Bolt": 4, "Storm Crow": 4, "Other": 28})
hands = fd.deal(2_000_000, 9, deck=deck, rng=1)


def copies(name):
    return fd.tally(hands, [label == name for label in deck.labels])


keepable = (copies("Land") >= 3) & (copies("Bolt") >= 1) & (copies("Storm Crow") >= 1)
print(fd.format_cards(hands[0], labels=deck.labels))
print(f"chance: {keepable.mean():.4f}")
