"""A poker analyst fixes a hand, half of another, the flop and a card seen in the muck."""

import fastdeck as fd

dealer = fd.Dealer("holdem", 3, hands={0: "AhKh", 1: "Qs"}, board="2h 7h 9c", dead="3h", rng=1)
deals = dealer.deal(1_000_000)
result = deals.showdown()

flush = fd.category(result.scores[:, 0]) == fd.Category.FLUSH
print(deals[0])
print(f"flush by the river: {flush.mean():.4f}")
print(f"share of the pot: {result.shares[:, 0].mean():.4f}")
