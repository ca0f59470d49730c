"""A statistic in plain Python, on one thread and on two. Only a free-threaded Python gains."""

import time

import fastdeck as fd


def longest_suit(deals):
    hands = deals.hands[:, 0].tolist()
    return [max(map([card % 4 for card in hand].count, range(4))) for hand in hands]


for threads in (1, 2):
    began = time.perf_counter()
    estimate = fd.simulate(longest_suit, fd.Dealer("bridge", rng=1), 300_000, threads=threads)
    print(f"threads={threads}, {time.perf_counter() - began:.2f} s, mean: {estimate.mean:.4f}")
