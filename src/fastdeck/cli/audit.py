"""`fastdeck audit`: is this shuffle fair?"""

import argparse
import contextlib
import csv
import dataclasses
import functools
import importlib
import itertools
import json
import os
import random
import re
import runpy
import secrets
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from fastdeck._support.pictures import check_picture_path
from fastdeck.cards.composition import (
    SHORT,
    STANDARD,
    Composition,
    build_composition,
    counted_composition,
    named_composition,
)
from fastdeck.cli import options
from fastdeck.errors import InputError
from fastdeck.fairness.audit import LEVEL, audit
from fastdeck.fairness.own_streams import STREAMS
from fastdeck.fairness.sources import Shuffles
from fastdeck.naive.shuffles import nearest_free_slot, top_to_random

_ARTICLES: dict[str, Callable[..., list[Any]]] = {
    "top-to-random": top_to_random,
    "nearest-free-slot": nearest_free_slot,
}
_NAMES = ", ".join([*STREAMS, *_ARTICLES])
_OWN_DECKS = 1_000_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Exit status: 0 passed, 1 failed, 2 bad input or another error."
    add = parser.add_argument
    add("source", help=f"a file of decks, module:function, file.py:function, or {_NAMES}")
    add(
        "-n",
        type=options.count,
        help="decks to test (default: a whole file, 1e6 of fastdeck's, 10,000 of a function's)",
    )
    add("--seed", type=options.seed, help="for a shuffle given by name (default: a fresh one)")
    add(
        "--deck",
        action="append",
        help="standard, short, the cards in their starting order, or names and their copies, "
        "like Land=24,Bolt=4; repeats add up (default: inferred)",
    )
    add("--packs", type=options.count, help="copies of that deck in the shoe")
    add("--jokers", type=options.count, help="jokers after the packs")
    add("--game", help="rows hold each seat's cards and then the board's: test that game too")
    add("--players", type=options.count, help="the game's seats (default: as the rows tell)")
    add(
        "--columns",
        type=column_list,
        help="""a table's columns of cards, by name or from 0: hand,board or 2,3 or '["1", "2"]'""",
    )
    add("--pattern", help="a regular expression whose groups hold a line's cards")
    add("--level", type=float, default=LEVEL, help="the false-alarm rate (default: %(default)s)")
    add("--plot", metavar="FILE", help="draw the card-by-position heat map to .png, .svg or .pdf")
    add("--json", action="store_true", help="print the report as JSON")


def column_list(text: str) -> Any:
    """Digits are a place, unless they are quoted in a JSON list."""
    if text.startswith("["):
        return json.loads(text)
    return [int(name) if name.strip().isdecimal() else name for name in next(csv.reader([text]))]


@contextlib.contextmanager
def _advice_as_flags() -> Iterator[None]:
    """Spell the argument that a refusal ends with as the command takes it."""
    try:
        yield
    except InputError as error:
        flags = re.sub(r"columns=\[\.\.\.\]$", "--columns", str(error))
        flags = re.sub("pattern=$", "--pattern", flags)
        if flags == str(error):
            raise
        raise InputError(flags) from None


def _named_deck(text: str) -> Composition:
    if text in ("standard", "short"):
        return STANDARD if text == "standard" else SHORT
    if "=" in text:
        counts: dict[str, int] = {}
        for part in text.split(","):
            match = re.fullmatch(r"(.+)=\s*([0-9]{1,9})", part.strip())
            if match is None or match[1].strip() in counts:
                raise InputError(f"--deck needs each name once, like Land=24, not {part!r}")
            counts[match[1].strip()] = int(match[2])
        return counted_composition(counts)
    words = text.replace(",", " ").split()
    numbers = all(re.fullmatch("[0-9]{1,9}", word) for word in words)
    return named_composition([int(word) for word in words] if numbers else text)


def _deck(args: argparse.Namespace) -> Composition | None:
    if args.deck is None and args.packs is None and args.jokers is None:
        return None
    base = _named_deck(",".join(args.deck or ["standard"]))
    return build_composition(base, 1 if args.packs is None else args.packs, args.jokers or 0, None)


def _function(name: str) -> Callable[[list[Any]], object]:
    """An error in the user's code must not end with status 1, which means a biased shuffle."""
    module, _, path = name.rpartition(":")
    first, *rest = path.split(".")
    script = module.endswith(".py")
    sys.path.insert(0, os.path.dirname(os.path.abspath(module)) if script else os.getcwd())
    try:
        if script:
            found = runpy.run_path(module).get(first)
        else:
            found = getattr(importlib.import_module(module), first, None)
        function: Any = functools.reduce(getattr, rest, found)
    except (Exception, SystemExit) as error:
        raise InputError(f"cannot load {name}: {type(error).__name__}: {error}") from error
    if not callable(function):
        raise InputError(f"{module} has no function called {path}")

    def shuffle(cards: list[Any]) -> object:
        most = 2 * len(cards)
        try:
            result = function(cards)
            if isinstance(result, Iterable) and not isinstance(result, str | Mapping | set):
                return list(itertools.islice(result, most))  # a generator only runs now
            return result
        except (Exception, SystemExit) as error:
            raise InputError(f"{name} raised {type(error).__name__}: {error}") from error

    return shuffle


def _source(args: argparse.Namespace, deck: Composition | None) -> tuple[Shuffles, int | None]:
    """The shuffle that the argument names, and its seed if it takes one."""
    name = args.source
    seed = secrets.randbits(32) if args.seed is None else args.seed
    if name in STREAMS:
        return STREAMS[name](deck or STANDARD, seed), seed
    if article := _ARTICLES.get(name.replace("_", "-")):
        return functools.partial(article, rng=random.Random(seed)), seed
    if args.seed is not None:
        raise InputError(f"--seed is only for these shuffles: {_NAMES}")
    if os.path.exists(name):
        return name, None
    if re.fullmatch(r"(.+\.py|[\w.]+):[\w.]+", name) and not name.startswith("fastdeck:"):
        return _function(name), None
    raise InputError(f"{name} is not a file, a module:function, or one of {_NAMES}")


def run(args: argparse.Namespace) -> int:
    deck, n = _deck(args), args.n
    if args.source in STREAMS:
        deck, n = deck or STANDARD, _OWN_DECKS if n is None else n
    if args.plot is not None:
        check_picture_path(args.plot)
    # Whatever the user's shuffle prints would spoil the JSON.
    with contextlib.redirect_stdout(sys.stderr), _advice_as_flags():
        source, seed = _source(args, deck)
        report = audit(
            source,
            n=n,
            deck=deck,
            game=args.game,
            players=args.players,
            columns=args.columns,
            pattern=args.pattern,
            level=args.level,
        )
    if seed is not None:
        report = dataclasses.replace(report, notes=(*report.notes, f"The seed was {seed}."))
    if args.plot is not None and report.counts.any():
        report.plot(args.plot)
    with contextlib.suppress(BrokenPipeError):  # the status still gives the verdict
        print(report.to_json() if args.json else report)
    return 0 if report.passed else 1
