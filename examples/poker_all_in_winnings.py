"""A tracker: what each all-in should have won, beside what it did."""

import fastdeck as fd

# The hero is seat 0. A folded seat's chips stay in the pot, and it evens out the tables.
hands = [["AhAs", "KdKc", "QhJh"], ["7c7d", "AsKs", ""], ["Th9h", "", "AdQc"]]
stakes = [[50, 100, 200], [80, 80, 3], [120, 10, 95]]
folded = [[False, False, False], [False, False, True], [False, True, False]]
when_all_in = ["", "2h7h9c", "8hJh2cQs"]
at_the_end = ["3c8d9s4hKh", "2h7h9cTsQs", "8hJh2cQs3d"]

expected = fd.equities(hands, when_all_in, folded=folded, stakes=stakes).winnings[:, 0]
actual = fd.equities(hands, at_the_end, folded=folded, stakes=stakes).winnings[:, 0]
for seats, should, did in zip(hands, expected, actual, strict=True):
    print(f"{seats[0]} should win: {should:.2f}, and won: {did:.2f}")
print(f"luck: {(actual - expected).sum():.2f}")
