"""Combined conditions on a bridge hand: as a Holding, in dealer's words, and how many hands fit."""

from fastdeck import Holding

ALL_HANDS = 635_013_559_600
BALANCED = "any 4333 + any 4432 + any 5332 - 5xxx - x5xx"
NOTRUMP = Holding(points="15-17", shape=BALANCED)
OPENING = (
    Holding(points="12+")
    | Holding(points="10-11", shape="any 6xxx + any 7xxx + any 8xxx + any 9xxx")
    | (Holding(points="10-11") & Holding(shape=lambda *shape: max(shape) > 9))
)
WEAK_TWO = Holding(points="5-10", hearts=6, spades=(None, 3)) & Holding.count("Ah Kh Qh", "2+")
SOLID_MINOR = Holding(controls=3) & (
    (Holding(clubs="7+") & Holding.count("Ac Kc Qc", 3))
    | (Holding(diamonds="7+") & Holding.count("Ad Kd Qd", 3))
)
_LONG = " or ".join(f"{suit}(SEAT) >= 6" for suit in ("spades", "hearts", "diamonds", "clubs"))
_SOLID = " or ".join(f"({s}(SEAT) >= 7 and top3(SEAT, {s}) == 3)" for s in ("clubs", "diamonds"))

CONDITIONS = {
    "1NT without a five-card major": (
        NOTRUMP,
        f"hcp(SEAT) >= 15 and hcp(SEAT) <= 17 and shape(SEAT, {BALANCED})",
        25_885_763_298,
    ),
    "an opening hand": (
        OPENING,
        f"hcp(SEAT) >= 12 or (hcp(SEAT) >= 10 and ({_LONG}))",
        246_032_567_472,
    ),
    "a weak two": (
        WEAK_TWO,
        "hearts(SEAT) == 6 and hcp(SEAT) >= 5 and hcp(SEAT) <= 10 and top3(SEAT, hearts) >= 2 "
        "and spades(SEAT) <= 3",
        3_237_710_562,
    ),
    "seven losers": (Holding(losers=7), "loser(SEAT) == 7", 146_008_354_368),
    "four losers and six controls": (
        Holding(losers=(None, 4), controls="6+"),
        "loser(SEAT) <= 4 and control(SEAT) >= 6",
        9_341_734_968,
    ),
    "a solid minor": (SOLID_MINOR, f"control(SEAT) == 3 and ({_SOLID})", 603_339_926),
}


def in_dealers_words(name, seat):
    return "(" + CONDITIONS[name][1].replace("SEAT", seat) + ")"
