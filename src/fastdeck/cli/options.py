"""Options that several commands share."""

import argparse
import re
from decimal import Decimal


def count(text: str) -> int:
    """Read a whole number, written like 1000000, 1_000_000, 1,000,000 or 1e6."""
    digits = text.replace(",", "") if re.fullmatch(r"\d{1,3}(,\d{3})+", text) else text
    digits = digits.replace("_", "")
    if re.fullmatch(r"\d{1,30}(\.\d{0,30})?([eE]\+?\d{1,2})?", digits):
        numerator, denominator = Decimal(digits).as_integer_ratio()
        if denominator == 1:
            return numerator
    raise argparse.ArgumentTypeError(f"{text!r} is not a whole number like 500, 10_000 or 1e6")


def add_known_cards(parser: argparse.ArgumentParser) -> None:
    """Add --board and --dead, each of which gives a list of texts or None."""
    parser.add_argument("--board", action="append", help="known board cards; may be repeated")
    parser.add_argument("--dead", action="append", help="cards out of the deck; may be repeated")


def seed(text: str) -> int:
    """Read a seed: a whole number of up to 1,000 digits, which underscores may divide."""
    if not re.fullmatch(r"\d[\d_]{0,999}", text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number, 0 or more")
    return int(text.replace("_", ""))
