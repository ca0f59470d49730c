"""Bridge auctions, and how many of the 52! / 13!^4 deals fit each."""

from fastdeck import Holding

ALL_DEALS = 53_644_737_765_488_792_839_237_440_000


def longest(most, points):
    return Holding(points=points, shape=lambda *lengths: max(lengths) <= most)


STRONG_TWO = {"N": Holding(points=(22, 37)), "S": Holding(points=(5, 10), spades=6)}
AUCTIONS = {
    "15-17 balanced": (
        {"N": Holding(points=(15, 17), shape="balanced")},
        2_610_137_721_058_114_653_884_217_600,
    ),
    "25-27 balanced": (
        {"N": Holding(points=(25, 27), shape="balanced")},
        14_216_524_465_076_608_297_996_800,
    ),
    "37 points": ({"N": Holding(points=37)}, 337_912_392_291_465_600),
    "a strong two": (STRONG_TWO, 5_455_270_106_414_469_145_274_400),
    "a strong two, overcalled": (
        {**STRONG_TWO, "E": Holding(hearts=(7, 13))},
        90_319_453_185_254_818_261_968,
    ),
    "Stayman": (
        {
            "N": Holding(points=(15, 17), shape="balanced", hearts=4),
            "E": longest(5, (0, 11)),
            "S": Holding(points=(10, 15), hearts=4, spades=(0, 4)),
            "W": longest(6, (0, 11)),
        },
        33_202_749_688_759_708_331_577_408,
    ),
    "four freaks": (
        {
            "N": Holding(points=(25, 27), shape="balanced"),
            "E": Holding(points=(3, 8), spades=(8, 13)),
            "S": Holding(points=(0, 5), diamonds=(6, 13), clubs=(5, 13)),
            "W": Holding(points=(3, 9), hearts=(7, 13)),
        },
        8_131_897_815_636_838_320,
    ),
    "passed out": (
        dict.fromkeys("NESW", longest(6, (0, 11))),
        1_531_486_983_751_675_728_937_721_856,
    ),
}
