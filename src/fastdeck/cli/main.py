"""The entry point, which picks a command and turns an error into one line and an exit status."""

import argparse
import contextlib
import io
import os
import sys
import traceback
from collections.abc import Sequence
from typing import NoReturn

from fastdeck import __version__
from fastdeck._core.kernels import kernel
from fastdeck.cli import audit, bench, deal, equity
from fastdeck.cli.output import flush, tell
from fastdeck.errors import FastdeckError, InputError

ERROR = 2
INTERRUPTED = 130  # as the shell reports Ctrl-C

_COMMANDS = {
    "deal": (deal, "print deals, or write them to a file"),
    "equity": (equity, "each seat's share of the pot"),
    "audit": (audit, "test whether a shuffle is fair"),
    "bench": (bench, "time fastdeck beside NumPy and the article algorithms"),
}


class _Parser(argparse.ArgumentParser):
    """A parser that raises its errors, so that they are reported like any other."""

    def error(self, message: str) -> NoReturn:
        """Refuse the command line."""
        raise InputError(f"{message} (see {self.prog} --help)")


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="fastdeck", description="Shuffle, deal and score cards.", allow_abbrev=False
    )
    parser.add_argument("--version", action="version", version=f"fastdeck {__version__}")
    commands = parser.add_subparsers(dest="command", required=True)
    for name, (module, summary) in _COMMANDS.items():
        # Abbreviated flags would stop working whenever a similar flag was added.
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return parser


def _run(argv: Sequence[str] | None) -> int:
    status = 0
    # A reader that closes the pipe has all that it wants, and that changes no verdict.
    with contextlib.suppress(BrokenPipeError):
        try:
            args = _parser().parse_args(argv)
            kernel()  # a bad FASTDECK_KERNEL is reported before anything else is printed
            status = args.run(args)
        finally:
            flush(sys.stdout)
    return status


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    if sys.stdout is None:  # the shell closed it
        sys.stdout = open(os.devnull, "w")  # noqa: SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        return _run(argv)
    except (FastdeckError, OSError, MemoryError) as error:
        message = " ".join(str(error).splitlines())
        tell(f"fastdeck: {message or type(error).__name__}")
    except Exception:  # Python's own status for this, 1, would mean a biased shuffle
        tell(traceback.format_exc())
    except KeyboardInterrupt:
        return INTERRUPTED
    return ERROR
