"""fastdeck equity"""

import argparse
import json
import os
import sys

from fastdeck._support.pictures import check_picture_path
from fastdeck._support.seeds import seed_text
from fastdeck.cards.arrays import as_list
from fastdeck.cards.display import cards_text
from fastdeck.cli import options
from fastdeck.errors import InputError
from fastdeck.odds.equities import equities
from fastdeck.odds.equity import equity
from fastdeck.odds.equity_result import equity_table, shown_cards
from fastdeck.odds.range_equity import range_equity
from fastdeck.ranges.grid import cell_names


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
    _refuse(args, "--by-hand", "trials", "target_stderr", "seed", "stakes", "folded")
    if len(args.seats) != 2:
        raise InputError(f"--by-hand takes two seats, not {len(args.seats)}")
    if args.plot is not None:
        check_picture_path(args.plot)
    known = {"board": args.board, "game": args.game, "dead": args.dead}
    found = range_equity(*args.seats, **known, threads=args.threads, progress=None)
    if args.plot is not None:
        found.plot(args.plot)
    if args.json:
        hands = [cards_text(combo).replace(" ", "") for combo in found.combos]
        columns = {"hands": hands, "kinds": cell_names(found.combos)}
        numbers = {"equity": found.equity.tolist(), "weights": found.weights.tolist()}
        print(json.dumps({"total": found.total, **columns, **numbers}, indent=2))
    else:
        print(format(found, "colour" * (sys.stdout.isatty() and not os.environ.get("NO_COLOR"))))


def _with_side_pots(args: argparse.Namespace) -> None:
    _refuse(args, "--stakes or --folded", "target_stderr")
    seats, folded = range(len(args.seats)), args.folded or []
    if max(folded, default=0) not in seats:
        raise InputError(f"there is no seat {max(folded)} to fold; they run from 0 to {seats[-1]}")
    try:
        hands = [[] if seat.lower() == "random" else as_list(seat) for seat in args.seats]
    except InputError as error:
        raise InputError(f"--stakes and --folded take cards, not ranges: {error}") from None
    board, dead = as_list(args.board), as_list(args.dead)
    found = equities(
        hands,
        board,
        args.game,
        dead=dead,
        folded=[seat in folded for seat in seats],
        stakes=args.stakes,
        trials=args.trials,
        exact=args.exact,
        rng=args.seed,
        threads=args.threads,
    )
    shares = ["equity", "win", "tie"] + ["low"] * found.low.any().item()
    shares += ["stderr"] * (not found.exact)
    columns = {
        name: getattr(found, name).tolist() for name in shares + ["winnings"] * bool(args.stakes)
    }
    seed, shown = found.seed and seed_text(found.seed), shown_cards(board, dead)
    if args.json:
        columns = {
            name: [None if x != x else x for x in values] for name, values in columns.items()
        }
        known = {name: shown.get(name) for name in ("board", "dead")}
        how = {"trials": int(found.trials), "exact": bool(found.exact), "seed": seed}
        print(
            json.dumps({"seats": args.seats, "folded": folded, **known, **columns, **how}, indent=2)
        )
        return
    names = [name + " (folded)" * (seat in folded) for seat, name in enumerate(args.seats)]
    print(equity_table(names, columns, shown, int(found.trials), found.seed))


def run(args: argparse.Namespace) -> int:
    if args.by_hand or args.plot is not None:
        _by_hand(args)
        return 0
    if args.stakes is not None or args.folded is not None:
        _with_side_pots(args)
        return 0
    result = equity(
        args.seats,
        args.game,
        args.board,
        args.dead,
        trials=args.trials,
        target_stderr=args.target_stderr,
        exact=args.exact,
        rng=args.seed,
        threads=args.threads,
        progress=None,
    )
    print(json.dumps(result.to_dict(), indent=2) if args.json else result)
    return 0
