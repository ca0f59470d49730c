"""An analyst: how does each hand of a range fare on a flop, and which turn cards help it?

Give a file name to draw the grid as well.
"""

import sys

import numpy as np

import fastdeck as fd

found = fd.range_equity("top35%", against="top15%", board="Ks9h4h")
print(found)
print("best turns:", fd.format_cards(np.argsort(-np.nan_to_num(found.by_card))[:4]))
if len(sys.argv) == 2 and sys.argv[1].endswith(".png"):
    found.plot(sys.argv[1])
