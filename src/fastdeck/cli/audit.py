"""The command `fastdeck audit`, which tests whether a shuffle is fair."""

import argparse
import contextlib
import csv
import dataclasses
import functools
import importlib
import json
import os
import random
import re
import runpy
import secrets
import sys
from collections.abc import Callable, Iterator
from typing import NamedTuple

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
from fastdeck.fairness.sources import Shuffles, listed_order
from fastdeck.naive.shuffles import nearest_free_slot, top_to_random

_ARTICLES: dict[str, Callable[..., object]] = {
    "top-to-random": top_to_random,
    "nearest-free-slot": nearest_free_slot,
}
_NAMES = ", ".join([*STREAMS, *_ARTICLES])
_OWN_DECKS = 1_000_000


class _Source(NamedTuple):
    """The shuffle that the command line names, and its seed if it takes one."""

    shuffles: Shuffles
    seed: int | None = None


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the command's arguments to its parser."""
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


def column_list(text: str) -> object:
    """Read --columns, for `audit` to check. Digits are a place, unless quoted in a JSON list."""
    if text.startswith("["):
        return json.loads(text)
    names = next(csv.reader([text]))
    return [int(name) if name.strip().isdecimal() else name for name in names]


@contextlib.contextmanager
def _advice_as_flags() -> Iterator[None]:
    """Spell the argument that a refusal ends with as the command takes it."""
    try:
        yield
    except InputError as error:
        message = re.sub(r"columns=\[\.\.\.\]$", "--columns", str(error))
        message = re.sub("pattern=$", "--pattern", message)
        if message == str(error):
            raise
        raise InputError(message) from None


def _copies_by_name(text: str) -> dict[str, int]:
    """Read a deck that is written like Land=24,Bolt=4."""
    copies: dict[str, int] = {}
    for part in text.split(","):
        match = re.fullmatch(r"(?P<name>.+)=\s*(?P<copies>[0-9]{1,9})", part.strip())
        if match is None or match["name"].strip() in copies:
            raise InputError(f"--deck needs each name once, like Land=24, not {part!r}")
        copies[match["name"].strip()] = int(match["copies"])
    return copies


def _named_deck(text: str) -> Composition:
    """Read the text of --deck."""
    if text == "standard":
        return STANDARD
    if text == "short":
        return SHORT
    if "=" in text:
        return counted_composition(_copies_by_name(text))
    words = text.replace(",", " ").split()
    if all(re.fullmatch("[0-9]{1,9}", word) for word in words):
        return named_composition([int(word) for word in words])
    return named_composition(text)


def _deck(args: argparse.Namespace) -> Composition | None:
    """Return the deck that --deck, --packs and --jokers make, or None if none of them is given."""
    if args.deck is None and args.packs is None and args.jokers is None:
        return None
    pack = STANDARD if args.deck is None else _named_deck(",".join(args.deck))
    packs = 1 if args.packs is None else args.packs
    return build_composition(pack, packs, args.jokers or 0, None)


def _load_function(name: str) -> Callable[..., object]:
    """Load the user's module:function or file.py:function."""
    module, _, path = name.rpartition(":")
    outermost, *attributes = path.split(".")
    is_script = module.endswith(".py")
    folder = os.path.dirname(os.path.abspath(module)) if is_script else os.getcwd()
    sys.path.insert(0, folder)
    try:
        if is_script:
            function: object = runpy.run_path(module).get(outermost)
        else:
            function = getattr(importlib.import_module(module), outermost, None)
        for attribute in attributes:
            function = getattr(function, attribute)
    except (Exception, SystemExit) as error:
        raise InputError(f"cannot load {name}: {type(error).__name__}: {error}") from error
    if not callable(function):
        raise InputError(f"{module} has no function called {path}")
    return function


def _users_shuffle(name: str) -> Callable[[list[int]], object]:
    """Return the user's function, made to raise only InputError.

    An error in the user's code must not end with status 1, which means a biased shuffle.
    """
    function = _load_function(name)

    def shuffle(cards: list[int]) -> object:
        size = len(cards)
        try:
            result = function(cards)
            order = listed_order(result, size)  # a generator only runs now
        except (Exception, SystemExit) as error:
            raise InputError(f"{name} raised {type(error).__name__}: {error}") from error
        return result if order is None else order

    return shuffle


def _source(args: argparse.Namespace, deck: Composition | None) -> _Source:
    """Find the stream, article, file or function that the command line names."""
    name = args.source
    seed = secrets.randbits(32) if args.seed is None else args.seed
    if name in STREAMS:
        return _Source(STREAMS[name](deck or STANDARD, seed), seed)
    article = _ARTICLES.get(name.replace("_", "-"))
    if article is not None:
        return _Source(functools.partial(article, rng=random.Random(seed)), seed)
    if args.seed is not None:
        raise InputError(f"--seed is only for these shuffles: {_NAMES}")
    if os.path.exists(name):
        return _Source(name)
    if re.fullmatch(r"(.+\.py|[\w.]+):[\w.]+", name) and not name.startswith("fastdeck:"):
        return _Source(_users_shuffle(name))
    raise InputError(f"{name} is not a file, a module:function, or one of {_NAMES}")


def run(args: argparse.Namespace) -> int:
    """Print the audit's report, and return the exit status."""
    deck = _deck(args)
    n = args.n
    if args.source in STREAMS:
        if deck is None:
            deck = STANDARD
        if n is None:
            n = _OWN_DECKS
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
