"""Baccarat's exact house edge, from an eight-pack shoe. A coup takes at most six cards."""

import numpy as np

import fastdeck as fd

# Tens and faces are worth nothing. Suits do not matter, so ten kinds of card are enough.
WORTH = {"A": 1} | {str(pips): pips for pips in range(2, 10)}
shoe = fd.Deck(packs=8).grouped({rank: rank for rank in WORTH}, rest="Ten")
POINTS = shoe.values(WORTH).astype(np.int8)  # narrow numbers are quicker to add
# By the player's third card, the highest total on which the banker draws.
BANKER_DRAWS_ON = np.array([3, 3, 4, 4, 5, 5, 6, 6, 2, 3])


def bets(deals):
    a, b, c, d, fifth, sixth = POINTS[deals.cards.T]
    player, banker = (a + c) % 10, (b + d) % 10
    natural = (player >= 8) | (banker >= 8)
    player_draws = ~natural & (player <= 5)
    banker_draws = ~natural & (banker <= np.where(player_draws, BANKER_DRAWS_ON[fifth], 5))
    player = (player + player_draws * fifth) % 10
    banker = (banker + banker_draws * np.where(player_draws, sixth, fifth)) % 10
    wins, loses = banker > player, banker < player
    # In hundredths of the stake, so that the answers are fractions. The banker pays 5% commission.
    return {
        "banker": 95 * wins - 100 * loses,
        "player": 100 * loses - 100 * wins,
        "tie": np.where(wins | loses, -100, 800),
    }


found = fd.simulate(bets, fd.Dealer.from_deck(shoe, [1] * 6), exact=True)
for bet in found.names:
    print(f"house edge on {bet}: {-found[bet].mean:.4f}% = {-found[bet].fraction / 100}")
