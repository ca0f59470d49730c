"""A poker player: how a range hits the flop, by made hand and by outs."""

import numpy as np

import fastdeck as fd

OPENING = "22+,A2s+,KTs+,QTs+,JTs,T9s,98s,87s,ATo+,KQo"
DRAWN_TO = [fd.Category.STRAIGHT, fd.Category.FLUSH, fd.Category.STRAIGHT_FLUSH]


def hand_and_flop(deals):
    return np.hstack([deals.hand(0), deals.board[:, :3]])


def made_hand(deals):
    return fd.category(fd.evaluate(hand_and_flop(deals)))


def outs(deals):
    """Count the unseen cards that would raise the hand to a straight or a flush."""
    five = hand_and_flop(deals)
    unseen = np.nonzero(fd.counts(five) == 0)[1].reshape(len(five), 47)
    made = made_hand(deals)
    count = np.zeros(len(five), int)
    for turn in unseen.T:
        then = fd.category(fd.evaluate(np.column_stack([five, turn])))
        count += np.isin(then, DRAWN_TO) & (then > made)
    return count


def share(deals):
    return deals.showdown().shares[:, 0]


if __name__ == "__main__":
    dealer = fd.Dealer("holdem", hands=[OPENING, "random"], rng=1)
    n = 200_000
    kinds = [kind.name.lower().replace("_", " ") for kind in fd.Category]
    kinds.remove("five of a kind")
    by_made_hand = fd.simulate(share, dealer, n, by=made_hand, names=kinds)
    by_outs = fd.simulate(share, dealer, n, by=outs, where=lambda deals: made_hand(deals) == 0)

    print("What the range has on the flop, and its share against a random hand:")
    for kind, found in by_made_hand.items():
        print(f"  {kind}: {found.n / n:.2%} of flops, with a share of {found:.1%}")
    print("When it has only a high card:")
    for count, found in by_outs.items():
        print(f"  {count} outs: {found.n / n:.2%} of flops, with a share of {found:.1%}")
