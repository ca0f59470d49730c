"""fastdeck equity"""

import argparse
import json

from fastdeck.cli import options
from fastdeck.montecarlo.equity import equity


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
    add("--json", action="store_true", help="print JSON instead of a table")


def run(args: argparse.Namespace) -> int:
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
