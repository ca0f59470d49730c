"""Deal ten million six-player hold'em hands, and say how fast that was."""

import time

import fastdeck as fd

DEALS = 10_000_000

dealer = fd.Dealer("holdem", players=6, rng=42)
began = time.perf_counter()
deals = dealer.deal(DEALS)
seconds = time.perf_counter() - began

print(deals)
print(f"{seconds:.3f} s: {DEALS / seconds / 1e6:,.0f} million deals a second, {fd.kernel()} kernel")

# The first touch of fresh memory can cost more than the dealing, and batches avoid it.
began = time.perf_counter()
dealt = sum(len(batch) for batch in dealer.batches(DEALS))
print(f"in batches: {dealt / (time.perf_counter() - began) / 1e6:,.0f} million deals a second")
