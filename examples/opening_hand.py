"""A trading-card player asks which opening hands to mulligan.

The aim is three lands and three spells by the third turn, after two draws. A mulligan deals seven
new cards, of which one goes to the bottom.
"""

import fastdeck as fd

library = fd.Deck.from_counts({"Land": 24, "Spell": 36})
dealer = fd.Dealer.from_deck(library, [7, 2])  # an opening hand, and the two draws
IS_LAND = library.values("Land")


def lands(cards):
    return fd.tally(cards, IS_LAND)


def meets_the_aim(deals, mulligan):
    bottomed = (lands(deals.cards[:, :7]) >= 4) * mulligan  # a land if there are plenty
    in_hand = lands(deals.cards) - bottomed
    return (in_hand >= 3) & (9 - mulligan - in_hand >= 3)


after_mulligan = fd.simulate(lambda deals: meets_the_aim(deals, True), dealer, exact=True)
for fewest, most in [(0, 7), (2, 5), (3, 5)]:

    def outcome(deals, fewest=fewest, most=most):
        held = lands(deals.cards[:, :7])
        kept = (held >= fewest) & (held <= most)
        return {"succeeds": kept & meets_the_aim(deals, False), "mulligan": ~kept}

    found = fd.simulate(outcome, dealer, exact=True)
    chance = found["succeeds"].fraction + found["mulligan"].fraction * after_mulligan.fraction
    print(f"keep {fewest} to {most} lands: {float(chance):.6f} = {chance}")

opening = fd.histogram(lambda deals: lands(deals.cards[:, :7]), dealer, bins=8, exact=True)
print("hands with 0 to 7 lands:", *(f"{share:.2%}" for share in opening.counts / opening.n))
