"""The audit's verdict, as fields, text, JSON or a picture."""

from __future__ import annotations

import dataclasses
import json
import math
import os
import textwrap
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastdeck._support.pickling import public
from fastdeck._support.pictures import drawing
from fastdeck.errors import InputError
from fastdeck.fairness.outcome import percent

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_WIDTH = 100  # of the text
_NARROWEST_NAMES = 17  # the table's first column
_LEAST_P = 1e-300
_MOST_LABELS = 14
_NOISE_ERRORS = 12  # the map's scale spans at least so many standard errors, so noise stays pale
_WIDEST = 4.0  # doublings


class Result(NamedTuple):  # pickles name it by this module
    """One test of an audit.

    Attributes
    ----------
    name : str
        Such as "card by position".
    p_value : float
        The test's own, with no allowance for the other tests.
    passed : bool
        With that allowance.
    finding : str
        The largest departure from a fair shuffle, whether or not it is significant.
    """

    name: str
    p_value: float
    passed: bool
    finding: str


def _p_text(p: float) -> str:
    return f"<{_LEAST_P}" if p < _LEAST_P else f"{p:.2g}"


def _wrapped(paragraph: str) -> str:
    return textwrap.fill(paragraph, _WIDTH, subsequent_indent="  ")


@public
@dataclasses.dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Report:
    """What `audit` found. It prints as a table, and is true if the shuffle passed.

    Attributes
    ----------
    p_value : float
        For the battery as a whole.
    level : float
        The p-value below which a shuffle fails.
    n : int
        The decks that were read.
    tests : tuple of Result
        Each test's `name`, own `p_value`, `passed` and `finding`.
    largest_bias, likely_cause : str or None
        In words; None after a pass. The cause is a guess from which tests fail most.
    unseen_bias : float or None
        The share by which one card could favour one position and still pass one time in ten.
        None if too few decks had the right cards.
    faults : tuple of str
        The first five rows with wrong cards.
    notes : tuple of str
        How the source was read, and whatever was skipped or assumed.
    cards : tuple of str
        The name of each different card, in starting order.
    deck_size : int
        The cards in the deck, with all their copies.
    counts : numpy.ndarray
        `counts[i, j]` is how often `cards[i]` landed in position j.
    expected : numpy.ndarray
        `expected[i]` is how often a fair shuffle puts `cards[i]` in any one position.
    """

    p_value: float
    level: float
    n: int
    tests: tuple[Result, ...]
    largest_bias: str | None
    likely_cause: str | None
    unseen_bias: float | None
    faults: tuple[str, ...]
    notes: tuple[str, ...]
    cards: tuple[str, ...]
    deck_size: int
    counts: NDArray[np.int64]
    expected: NDArray[np.float64]

    @property
    def passed(self) -> bool:
        """Whether `p_value` is at least `level`."""
        return self.p_value >= self.level

    def __bool__(self) -> bool:
        return self.passed

    @property
    def headline(self) -> str:
        """The verdict, the number of decks and the p-value, in one line."""
        verdict = "PASSED" if self.passed else "FAILED"
        dealt = self.counts.shape[1]
        rows = "decks of" if dealt == self.deck_size else f"deals of {dealt:,} from"
        p = f"< {_LEAST_P}" if self.p_value < _LEAST_P else f"= {_p_text(self.p_value)}"
        return f"{verdict}: {self.n:,} {rows} {self.deck_size:,} cards, p {p}"

    def _verdict(self) -> list[str]:
        """Return the verdict in words, paragraph by paragraph."""
        if self.passed:
            return [
                "No test found a bias. A card that lands in one position up to "
                f"{percent(self.unseen_bias or 0)} too often could have gone unseen.",
                "A pass shows nothing about whether the shuffle can be predicted, about cards that "
                "these rows leave out, or about a rig that none of the tests below looks for.",
            ]
        return [
            f"Failed: {', '.join(test.name for test in self.tests if not test.passed)}.",
            f"Largest bias: {self.largest_bias}.",
            *(f"Also, {fault}." for fault in self.faults[1:]),
            f"Likely cause: {self.likely_cause}",
        ]

    def _table(self) -> list[str]:
        """Return the lines of the table of tests."""
        width = max(_NARROWEST_NAMES, *(len(test.name) for test in self.tests))

        def line(name: str, p: str, mark: str, finding: str) -> str:
            return f"{name:<{width}}{p:>9}  {mark:<4}  {finding}"

        lines = [line("test", "p", "", "largest departure")]
        for test in self.tests:
            mark = "ok" if test.passed else "FAIL"
            lines.append(line(test.name, _p_text(test.p_value), mark, test.finding))
        return lines

    def __repr__(self) -> str:
        lines = [f"{self.headline} (level {self.level:g})"]
        lines.extend(map(_wrapped, self._verdict()))
        lines.append("")
        lines.extend(self._table())
        if self.notes:
            lines.append("")
            lines.extend(map(_wrapped, self.notes))
        return "\n".join(lines)

    def to_dict(self) -> dict[str, Any]:
        """Give the verdict as plain values.

        Returns
        -------
        dict
            The attributes but for the table of counts, with `passed`, `dealt` (the cards in a
            row) and `summary` (the verdict in words).
        """
        return {
            "passed": self.passed,
            "p_value": self.p_value,
            "level": self.level,
            "n": self.n,
            "deck_size": self.deck_size,
            "largest_bias": self.largest_bias,
            "likely_cause": self.likely_cause,
            "unseen_bias": self.unseen_bias,
            "dealt": self.counts.shape[1],
            "summary": " ".join(self._verdict()),
            "tests": [test._asdict() for test in self.tests],
            "faults": list(self.faults),
            "notes": list(self.notes),
        }

    def to_json(self) -> str:
        """Give the verdict as JSON.

        Returns
        -------
        str
            What `to_dict` gives, indented.
        """
        return json.dumps(self.to_dict(), indent=2)

    def plot(self, path: str | os.PathLike[str] | None = None, *, ax: Axes | None = None) -> Figure:
        """Draw the card-by-position heat map. Needs matplotlib.

        Parameters
        ----------
        path : str or path, optional
            Where to save it, in the format that the suffix names.
        ax : matplotlib.axes.Axes, optional
            Axes to draw on, in place of a new figure.

        Returns
        -------
        matplotlib.figure.Figure
            The figure that holds the map.
        """
        counts = self.counts
        expected = self.expected
        if not counts.any():
            raise InputError("there is nothing to draw: no deck has the right cards")
        doublings = np.log2(np.maximum(counts / expected[:, None], 2**-_WIDEST))
        noise = math.log2(1 + _NOISE_ERRORS / math.sqrt(expected.min()))
        reach = min(max(noise, float(np.abs(doublings).max())), _WIDEST)
        kinds, dealt = counts.shape
        with drawing(path, ax, (7, 5.8)) as axes:
            image = axes.imshow(
                doublings,
                cmap="RdBu_r",
                vmin=-reach,
                vmax=reach,
                aspect="auto",
                interpolation="nearest",
                extent=(0.5, dealt + 0.5, kinds - 0.5, -0.5),
            )
            labelled = range(kinds - 1, -1, -math.ceil(kinds / _MOST_LABELS))
            names = [self.cards[kind] for kind in labelled]
            axes.set_yticks(labelled, names, parse_math=False)
            axes.locator_params(axis="x", integer=True, min_n_ticks=1)
            axes.set_title(self.headline)
            axes.set(xlabel="position after the shuffle", ylabel="card, in starting order")
            ticks = np.linspace(-reach, reach, 5)
            bar = axes.figure.colorbar(
                image, ax=axes, ticks=ticks, label="how often, against a fair shuffle"
            )
            digits = max(2, 1 - math.floor(math.log10(reach)))
            bar.set_ticklabels([f"×{round(2**tick, digits):g}" for tick in ticks.tolist()])
        figure: Figure = axes.figure
        return figure
