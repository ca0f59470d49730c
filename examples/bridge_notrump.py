"""A bridge analyst fixes South, and wants deals in which North opens a strong notrump."""

import fastdeck as fd


def strong_notrump(deals):
    north = deals.hands[:, 0]
    points, lengths = fd.tally(north, fd.HCP), fd.suit_lengths(north)
    # 4333, 4432 and 5332 are the only shapes whose squares add up to 47 or less.
    return (points >= 15) & (points <= 17) & ((lengths * lengths).sum(axis=-1) <= 47)


if __name__ == "__main__":
    dealer = fd.Dealer("bridge", hands={"S": "Ks 9s 7s 5s 3s Qh 8h 4h Jd 6d 2d 7c 3c"}, rng=1)
    deals = dealer.deal(10_000, where=strong_notrump)
    spades = fd.suit_lengths(deals.hands[:, 0])[:, 3]
    print(f"kept {len(deals):,} of {dealer.position:,} deals")
    print(f"North has three or more spades: {(spades >= 3).mean():.3f}")
