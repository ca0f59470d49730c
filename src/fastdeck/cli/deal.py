"""fastdeck deal"""

import argparse
import sys

from fastdeck._support.seeds import seed_text
from fastdeck.cards.display import deal_line
from fastdeck.cards.names import HandStyle
from fastdeck.cli import options
from fastdeck.cli.output import tell
from fastdeck.dealing.dealer import Dealer
from fastdeck.errors import InputError
from fastdeck.rules import RULES


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("-n", type=options.count, default=1, help="how many deals, like 1e6 (default: 1)")
    add("--game", default="holdem", help=f"{', '.join(RULES)} (default: holdem)")
    add("--players", type=options.count, help="default: 6, or 4 at bridge")
    add(
        "--hand",
        action="append",
        default=[],
        metavar="SEAT=CARDS",
        help="known cards or a range, like 0=AsKs, 1=QQ+,AK or S=AKQ.J2..; may be repeated",
    )
    options.add_known_cards(parser)
    add("--seed", type=options.seed, help="default: a fresh one, which is reported")
    add("--start", type=options.count, default=0, help="the first deal number")
    add("--threads", type=options.count, help="default: all cores")
    add("-o", "--output", metavar="FILE", help="write a .npy, .csv, .parquet or .pbn file")
    add(
        "--style",
        choices=("short", "symbols", "long", "pbn"),
        help="pbn sorts each hand by suit (default: symbols on a terminal)",
    )


def _hands(texts: list[str]) -> dict[int | str, str]:
    hands: dict[int | str, str] = {}
    for text in texts:
        name, equals, cards = text.partition("=")
        seat = int(name) if name.isdecimal() and len(name) < 9 else name
        if not equals:
            raise InputError(f"--hand needs a seat, as in --hand 0={text}")
        if seat in hands:
            raise InputError(f"seat {seat} is given twice")
        hands[seat] = cards
    return hands


def _default_style() -> HandStyle:
    unicode = "utf" in (sys.stdout.encoding or "").lower()
    return "symbols" if sys.stdout.isatty() and unicode else "short"


def run(args: argparse.Namespace) -> int:
    dealer = Dealer(
        args.game,
        args.players,
        hands=_hands(args.hand),
        board=args.board,
        dead=args.dead,
        rng=args.seed,
        start=args.start,
    )
    batches = dealer.batches(args.n, 1024, threads=args.threads)
    if args.output is not None:
        dealer.save(args.output, args.n, threads=args.threads)
    if args.seed is None:
        tell(f"seed {seed_text(dealer.seed)}")
    if args.output is not None:
        return 0
    style = args.style or _default_style()
    for deals in batches:
        rows = zip(deals.numbers.tolist(), deals.hands.tolist(), deals.board.tolist(), strict=True)
        print("\n".join(deal_line(*row, style=style) for row in rows))
    return 0
