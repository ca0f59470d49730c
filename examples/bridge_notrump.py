"""North opens a strong notrump. Should South bid three notrump, or look for a spade fit?

Deals the auction, and hands it to endplay's double-dummy solver: pip install endplay
"""

import numpy as np
from endplay.dds import solve_all_boards
from endplay.dds.solve import SolveMode
from endplay.types import Deal, Denom, Player

import fastdeck as fd

SOUTH = "KJ853.Q7.A92.764"
OPENER = fd.Holding(points=(15, 17), shape="balanced", spades=(3, 5))
CONTRACTS = {"3NT": (Denom.nt, 9), "4S": (Denom.spades, 10)}


def norths_tricks(deals, trumps):
    boards = [
        Deal(
            "N:" + " ".join(fd.format_cards(hand, style="pbn") for hand in hands),
            first=Player.east,
            trump=trumps,
        )
        for hands in deals.hands
    ]
    solved = solve_all_boards(boards, SolveMode.OptimalOne)  # the best lead, and its tricks
    return np.array([13 - max(n for _, n in leads) for leads in solved])


def main(n=100):
    dealer = fd.Dealer("bridge", hands={"N": OPENER, "S": SOUTH}, rng=1)
    print(f"North opens 1NT with three or more spades: {float(dealer.probability):.4f}")
    deals, chances = dealer.deal(n), {}
    for name, (trumps, needed) in CONTRACTS.items():
        chances[name] = (norths_tricks(deals, trumps) >= needed).mean()
        print(f"{name} makes: {chances[name]:.2f}")
    print(f"over {n} deals, choose {max(chances, key=chances.get)}")


if __name__ == "__main__":
    main()
