"""What does counting cards gain? Basic strategy plays whole six-pack shoes, in Numba.

The house stands on soft 17 and checks for blackjack, which pays 3 to 2. The player may double any
two cards and split once. The counter keeps the Hi-Lo count, and bets from 1 to 8 units by it.
It needs Numba: pip install numba
"""

import numba
import numpy as np

import fastdeck as fd

SHOE = fd.Deck(packs=6)
POINTS = SHOE.values({str(pips): pips for pips in range(2, 10)} | {"T J Q K": 10, "A": 11})
HI_LO = SHOE.values({"2 3 4 5 6": 1, "T J Q K A": -1})
SIZE, CUT = len(SHOE), 234

# The house's upcards, from and to, against which to split a pair or to double a total.
SPLIT, DOUBLE_HARD, DOUBLE_SOFT = np.zeros((3, 22, 2), int)
SPLIT[[2, 3, 7]], SPLIT[4], SPLIT[6] = (2, 7), (5, 6), (2, 6)
SPLIT[[8, 11]], SPLIT[9] = (2, 11), (2, 9)
DOUBLE_HARD[9:12] = (3, 6), (2, 9), (2, 10)
DOUBLE_SOFT[13:19] = (5, 6), (5, 6), (4, 6), (4, 6), (3, 6), (3, 6)


@numba.njit
def add(total, soft, points):
    """`soft` is the number of aces that count as 11."""
    total, soft = total + points, soft + (points == 11)
    while total > 21 and soft:
        total, soft = total - 10, soft - 1
    return total, soft


@numba.njit
def play_hand(first, second, up, shoe, top):
    """Returns the total, the stake and the shoe's new top."""
    total, soft = add(first, int(first == 11), second)
    least, most = DOUBLE_SOFT[total] if soft else DOUBLE_HARD[total]
    if least <= up <= most:
        return add(total, soft, shoe[top])[0], 2, top + 1
    soft_stand, hard_stand = 19 if up >= 9 else 18, 17 if up >= 7 else 13 if up <= 3 else 12
    while total < (soft_stand if soft else hard_stand):
        (total, soft), top = add(total, soft, shoe[top]), top + 1
    return total, 1, top


@numba.njit
def play_round(shoe, top):
    """Returns the winnings for a bet of 1, and the shoe's new top."""
    a, up, b, hole, top = shoe[top], shoe[top + 1], shoe[top + 2], shoe[top + 3], top + 4
    if a + b == 21 or up + hole == 21:
        return (0.0 if a + b == up + hole else 1.5 if a + b == 21 else -1.0), top
    other, other_stake = 22, 0
    if a != b or not SPLIT[a, 0] <= up <= SPLIT[a, 1] or (a == 9 and up == 7):
        total, stake, top = play_hand(a, b, up, shoe, top)
    elif a == 11:  # split aces get one card each
        total, other = add(11, 1, shoe[top])[0], add(11, 1, shoe[top + 1])[0]
        stake, other_stake, top = 1, 1, top + 2
    else:
        total, stake, top = play_hand(a, shoe[top], up, shoe, top + 1)
        other, other_stake, top = play_hand(a, shoe[top], up, shoe, top + 1)
    house, soft = add(up, int(up == 11), hole)
    while house < 17 and min(total, other) <= 21:
        (house, soft), top = add(house, soft, shoe[top]), top + 1
    won = 0.0
    for hand, staked in ((total, stake), (other, other_stake)):
        won += staked * (-1 if hand > 21 else 1 if house > 21 else np.sign(hand - house))
    return won, top


@numba.njit(nogil=True)
def play_shoes(shoes):
    sums = np.zeros((4, len(shoes)))
    for row, cards in enumerate(shoes):
        shoe, top, count = POINTS[cards], 0, 0
        while top < CUT:
            count_per_pack = count * 52 // (SIZE - top)
            bet = min(max(2 * count_per_pack, 1), 8)
            won, stop = play_round(shoe, top)
            for column, amount in enumerate((won, 1.0, won * bet, float(bet))):
                sums[column, row] += amount
            for card in cards[top:stop]:
                count += HI_LO[card]
            top = stop
    return sums


def one_shoe(deals):
    return dict(zip(["flat won", "flat bet", "won", "bet"], play_shoes(deals.cards), strict=True))


# A deal is a whole shoe. Rounds within a shoe are related, so it is shoes that give honest errors.
dealer = fd.Dealer.from_deck(SHOE, SIZE, rng=1)
study = fd.simulate(one_shoe, dealer, 300_000, threads=-1, order="C")

for title, edge in [
    ("flat bets", study.ratio("flat won", "flat bet")),
    ("counting", study.ratio("won", "bet")),
]:
    print(f"edge with {title}: {edge.mean:+.3%} ± {edge.stderr:.3%}")
gain = study.difference("won", "flat won")
print(f"units gained a shoe by counting: {gain.mean:.3f} ± {gain.stderr:.3f}")
