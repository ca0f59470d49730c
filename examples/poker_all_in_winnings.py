"""A tracker: what each all-in should have won, beside what it did."""

import pandas as pd

import fastdeck as fd

# The hero is seat 0. `pot` is what the players who folded left behind.
all_ins = pd.DataFrame(
    {
        "hands": [["AhAs", "KdKc", "QhJh"], ["7c7d", "AhKh"], ["Th9h", "AdQc"]],
        "stakes": [[50, 100, 200], [80, 80], [120, 95]],
        "pot": [0, 3, 10],
        "board": [None, "2h7h9c", "8hJh2c3s"],
        "won": [0, 163, 225],
    },
    index=[1041, 1187, 1302],
)

found = fd.equities(
    all_ins["hands"], all_ins["board"], stakes=all_ins["stakes"], pot=all_ins["pot"]
)
all_ins["expected"] = found.to_pandas().xs(0, level="seat")["winnings"]

all_ins["hero"] = all_ins["hands"].str[0]
print(all_ins[["hero", "won", "expected"]].round(2))
print(f"luck: {(all_ins['won'] - all_ins['expected']).sum():.2f}")
