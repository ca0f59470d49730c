"""fastdeck equity"""

import argparse
import json
import os
import sys

from fastdeck._support.pictures import check_picture_path
from fastdeck.cli import options
from fastdeck.errors import InputError
from fastdeck.odds.equity import equity
from fastdeck.odds.range_equity import range_equity


def _amounts(text: str) -> list[float]:
    try:
        return [float(part) for part in text.split(",")]
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not a list like 50,100,200") from None


def add_arguments(parser: argparse.ArgumentParser) -> None:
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


def _refuse(args: argparse.Namespace, flag: str, *others: str) -> None:
    for other in others:
        if getattr(args, other) is not None:
            raise InputError(f"{flag} cannot be used with --{other.replace('_', '-')}")


def _by_hand(args: argparse.Namespace) -> None:
    _refuse(args, "--by-hand", "trials", "target_stderr", "seed", "stakes", "folded", "pot")
    if len(args.seats) != 2:
        raise InputError(f"--by-hand takes two seats, not {len(args.seats)}")
    if args.plot is not None:
        check_picture_path(args.plot)
    known = {"board": args.board, "game": args.game, "dead": args.dead}
    found = range_equity(*args.seats, **known, threads=args.threads, progress=None)
    if args.plot is not None:
        found.plot(args.plot)
    if args.json:
        print(json.dumps(found.to_dict(), indent=2))
    else:
        print(
            f"{found:colour}" if sys.stdout.isatty() and not os.environ.get("NO_COLOR") else found
        )


def _folded(args: argparse.Namespace) -> list[bool]:
    seats, folded = range(len(args.seats)), args.folded or []
    if max(folded, default=0) not in seats:
        raise InputError(f"there is no seat {max(folded)} to fold; they run from 0 to {seats[-1]}")
    return [seat in folded for seat in seats]


def run(args: argparse.Namespace) -> int:
    if args.by_hand or args.plot is not None:
        _by_hand(args)
        return 0
    names = ("game", "board", "dead", "trials", "target_stderr", "exact", "threads", "stakes")
    given = {name: getattr(args, name) for name in names}
    folded = args.folded and _folded(args)
    result = equity(args.seats, **given, folded=folded, pot=args.pot or 0, rng=args.seed)
    print(json.dumps(result.to_dict(), indent=2) if args.json else result)
    return 0
