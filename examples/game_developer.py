"""A game developer deals a game of their own, unpredictably, and finds each card's picture."""

import secrets

import fastdeck as fd

canasta = fd.Game(
    "canasta",
    [fd.Round("deal", hand=11), fd.Round("upcard", board=1)],
    deck=fd.Deck(packs=2, jokers=4),
    min_players=2,
    max_players=4,
)
deck = fd.Deck(packs=2, jokers=4, rng=secrets.SystemRandom())
table = fd.Table(canasta, players=4, deck=deck).deal("deal").deal("upcard")

print(fd.format_cards(table.hands, style="symbols"))
for card in table.deck.draw(2):
    print(f"{card:long} is pictures/{card:file}.png")
table.deck.put(table.board, where="random")  # the upcard is buried
print(f"cards left: {len(table.deck)}")
