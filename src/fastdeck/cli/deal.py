"""The command `fastdeck deal`, which prints deals or writes them to a file."""

import argparse
import sys

from fastdeck._support.seeds import seed_text
from fastdeck.cards.display import deal_line
from fastdeck.cards.names import HandStyle
from fastdeck.cli import options
from fastdeck.cli.output import tell
from fastdeck.dealing.dealer import Dealer
from fastdeck.dealing.game import Game, game_of, seated
from fastdeck.dealing.seat_types import Seat
from fastdeck.dealing.seats import seat_number
from fastdeck.errors import InputError
from fastdeck.holdings.holding import Holding
from fastdeck.rules import RULES

_PRINTED_AT_ONCE = 1024  # deals
_MOST_SEAT_DIGITS = 8


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the command's arguments to its parser."""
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
    add(
        "--points",
        action="append",
        default=[],
        metavar="SEAT=POINTS",
        help="high-card points, like N=15-17, N=22+ or N=12; may be repeated",
    )
    add(
        "--shape",
        action="append",
        default=[],
        metavar="SEAT=SHAPE",
        help="like N=balanced, S=5431+6xxx (spades first) or 'E=any 4441 - 1xxx'; may be repeated",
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


def _by_seat(game: Game, players: int, flag: str, texts: list[str]) -> dict[int, str]:
    """Read the texts of one flag, each written SEAT=VALUE, into the value for each seat."""
    values: dict[int, str] = {}
    for text in texts:
        name, equals, value = text.partition("=")
        if not equals:
            raise InputError(f"{flag} needs a seat, as in {flag} 0={text}")
        is_number = name.isdecimal() and len(name) <= _MOST_SEAT_DIGITS
        seat = seat_number(game, players, int(name) if is_number else name)
        if seat in values:
            raise InputError(f"seat {name} is given twice in {flag}")
        values[seat] = value
    return values


def _hands(args: argparse.Namespace) -> dict[int, Seat]:
    """Return what --hand, --points and --shape say of each seat."""
    game = game_of(args.game)
    players = seated(game, args.players)
    cards = _by_seat(game, players, "--hand", args.hand)
    points = _by_seat(game, players, "--points", args.points)
    shapes = _by_seat(game, players, "--shape", args.shape)
    hands: dict[int, Seat] = {**cards}
    for seat in {*points, *shapes}:
        held = cards.get(seat)
        if held is not None and held.strip().lower() == "random":
            held = None
        hands[seat] = Holding(held, points=points.get(seat), shape=shapes.get(seat))
    return hands


def _default_style() -> HandStyle:
    is_unicode = "utf" in (sys.stdout.encoding or "").lower()
    return "symbols" if sys.stdout.isatty() and is_unicode else "short"


def run(args: argparse.Namespace) -> int:
    """Print or save the deals, and return the exit status."""
    dealer = Dealer(
        args.game,
        args.players,
        hands=_hands(args),
        board=args.board,
        dead=args.dead,
        rng=args.seed,
        start=args.start,
    )
    batches = dealer.batches(args.n, _PRINTED_AT_ONCE, threads=args.threads)
    if args.output is not None:
        dealer.save(args.output, args.n, threads=args.threads)
    if args.seed is None:
        tell(f"seed {seed_text(dealer.seed)}")
    if args.output is not None:
        return 0
    style = args.style or _default_style()
    for deals in batches:
        rows = zip(deals.numbers.tolist(), deals.hands.tolist(), deals.board.tolist(), strict=True)
        lines = [deal_line(number, hands, board, style=style) for number, hands, board in rows]
        print("\n".join(lines))
    return 0
