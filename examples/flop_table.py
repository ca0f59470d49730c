"""A bot's author: equity against a random hand, for every class of hand and flop."""

import numpy as np
from tqdm import tqdm

import fastdeck as fd

flops, index = fd.SuitIndex(3), fd.SuitIndex(2, 3)
table = np.full(len(index), np.nan, np.float32)
for flop in tqdm(flops.cards(np.arange(len(flops))), unit="flop"):
    found = fd.range_equity("random", board=flop)
    deals = np.hstack([found.combos, np.tile(flop, (len(found.combos), 1))])
    table[index.number(deals)] = found.equity

print(f"classes filled: {np.isfinite(table).sum()}")
print(f"mean over all deals: {np.average(table, weights=index.ways(np.arange(len(index)))):.5f}")
print(f"AhKh on 2h7h9c: {table[index.number('Ah Kh 2h 7h 9c')]:.5f}")
