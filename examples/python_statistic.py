"""A statistic in plain Python, on one thread and on two. Only a free-threaded Python gains."""

import time

import fastdeck as fd


def longest_suit(deals):
    return [max(map(suits.count, fd.Suit)) for suits in fd.suits(deals.hand(0)).tolist()]


for threads in (1, 2):
    began = time.perf_counter()
    estimate = fd.simulate(longest_suit, fd.Dealer("bridge", rng=1), 300_000, threads=threads)
    print(f"threads={threads}, {time.perf_counter() - began:.2f} s, mean: {estimate.mean:.4f}")
