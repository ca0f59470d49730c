"""The command `fastdeck equity`, which gives each seat's share of the pot."""

import argparse
import json
import os
import sys

from fastdeck._support.pictures import check_picture_path
from fastdeck.cli import options
from fastdeck.errors import InputError
from fastdeck.odds.equity import equity
from fastdeck.odds.range_equity import range_equity

_NOT_BY_HAND = ("trials", "target_stderr", "seed", "stakes", "folded", "pot")


def _amounts(text: str) -> list[float]:
    try:
        return [float(part) for part in text.split(",")]
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not a list like 50,100,200") from None


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the command's arguments to its parser."""
    add = parser.add_argument
    add("seats", nargs="+", metavar="SEAT", help='cards, a range or "random"')
    add("--game", default="holdem", help="any poker game that `fastdeck deal` knows")
    options.add_known_cards(parser)
    add("--exact", action="store_const", const=True, help="enumerate, even if that takes minutes")
    add("--trials", type=options.count, help="sample this many deals, like 1e8")
    add("--target-stderr", type=float, help="sample until every standard error is this small")
    add("--seed", type=options.seed, help="default: a fresh one, which is reported")
    add("--threads", type=options.count, help="default: all cores")
    add("--stakes", type=_amounts, help="what each seat put in, like 50,100,200, for side pots")
    add("--pot", type=float, help="money that belongs to no seat, such as antes")
    add(
        "--folded",
        type=options.count,
        action="append",
        metavar="SEAT",
        help="a seat that has folded, counting from 0; may be repeated",
    )
    add("--by-hand", action="store_true", help="the first of two seats' equity, as a grid")
    add("--plot", metavar="FILE", help="also draw that grid to .png, .svg or .pdf")
    add("--json", action="store_true", help="print JSON instead of a table")


def _print_by_hand(args: argparse.Namespace) -> None:
    """Print the first seat's equity with each of its hands, and draw it if asked."""
    for option in _NOT_BY_HAND:
        if getattr(args, option) is not None:
            raise InputError(f"--by-hand cannot be used with --{option.replace('_', '-')}")
    if len(args.seats) != 2:
        raise InputError(f"--by-hand takes two seats, not {len(args.seats)}")
    if args.plot is not None:
        check_picture_path(args.plot)
    hands, against = args.seats
    grid = range_equity(
        hands,
        against,
        board=args.board,
        game=args.game,
        dead=args.dead,
        threads=args.threads,
        progress=None,
    )
    if args.plot is not None:
        grid.plot(args.plot)
    if args.json:
        print(json.dumps(grid.to_dict(), indent=2))
    elif sys.stdout.isatty() and not os.environ.get("NO_COLOR"):
        print(f"{grid:colour}")
    else:
        print(grid)


def _folded(args: argparse.Namespace) -> list[bool] | None:
    """Return whether each seat has folded, or None if none has."""
    if args.folded is None:
        return None
    seats = range(len(args.seats))
    highest = max(args.folded)
    if highest not in seats:
        raise InputError(f"there is no seat {highest} to fold; they run from 0 to {seats[-1]}")
    return [seat in args.folded for seat in seats]


def run(args: argparse.Namespace) -> int:
    """Print the equities, and return the exit status."""
    if args.by_hand or args.plot is not None:
        _print_by_hand(args)
        return 0
    result = equity(
        args.seats,
        game=args.game,
        board=args.board,
        dead=args.dead,
        trials=args.trials,
        target_stderr=args.target_stderr,
        exact=args.exact,
        rng=args.seed,
        threads=args.threads,
        folded=_folded(args),
        stakes=args.stakes,
        pot=args.pot or 0,
    )
    print(json.dumps(result.to_dict(), indent=2) if args.json else result)
    return 0
