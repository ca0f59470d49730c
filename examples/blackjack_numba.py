"""Game logic in Numba over fastdeck's batches: blackjack, with the player copying the dealer."""

import numba
import numpy as np

import fastdeck as fd

POINTS = np.repeat([2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10, 1], 4)


@numba.njit(nogil=True)
def draw_to_17(cards):
    """The hand's total, standing on soft 17; 0 if it busts, and 22 for a blackjack."""
    hard, has_ace = 0, False
    for count, card in enumerate(cards, 1):
        hard += POINTS[card]
        has_ace |= POINTS[card] == 1
        total = hard + 10 if has_ace and hard <= 11 else hard
        if total >= 17:
            return 0 if total > 21 else 22 if total == 21 and count == 2 else total
    return 0


@numba.njit(nogil=True)
def winnings(hands):
    result = np.empty(len(hands))
    for row in range(len(hands)):
        player, house = draw_to_17(hands[row, 0]), draw_to_17(hands[row, 1])
        if player == 0 or player < house:
            result[row] = -1
        else:
            result[row] = 0 if player == house else 1.5 if player == 22 else 1
    return result


# Each side is dealt all the cards that it could need from one pack, and uses the first few.
blackjack = fd.Game("blackjack", [fd.Round("deal", hand=10)], seats=["player", "house"])
estimate = fd.simulate(lambda deals: winnings(deals.hands), fd.Dealer(blackjack, rng=1), 5_000_000)
print(f"return per unit bet: {estimate.mean:.4f} ± {estimate.stderr:.4f}")
