"""The result of a simulation with `by=`."""

from __future__ import annotations

import copy
import html
import math
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from fastdeck._support.checks import brief
from fastdeck._support.lazy import LazyAttribute
from fastdeck._support.pictures import drawing
from fastdeck._support.results import Frame
from fastdeck.cards.display import table_html
from fastdeck.dealing.known_cards import Known
from fastdeck.errors import InputError
from fastdeck.export.files import PathLike
from fastdeck.simulation.estimate import Estimate, NotFoundError, figure_text
from fastdeck.simulation.exact_groups import ExactGroups
from fastdeck.simulation.exact_sums import NO_SUMS
from fastdeck.simulation.group_moments import GroupMoments
from fastdeck.simulation.moments import NO_ROWS, Floats
from fastdeck.simulation.runs import Runs, Simulated
from fastdeck.simulation.statistic import Name

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

GroupSums: TypeAlias = GroupMoments | ExactGroups
Scalar = TypeVar("Scalar", bound=np.generic)

_MOST_ROWS = 12  # in a table
_END_ROWS = 5  # that are shown at each end of a longer table
_MOST_COLUMNS = 4  # in a table
_MOST_LINES = 10  # in a picture
_MOST_LABELS = 30  # on a picture's axis
_MOST_LEVEL_LETTERS = 60  # that fit along that axis without being turned
_EXACT_AS_FLOAT = 2**53


def restored_groups(state: dict[str, Any] | None) -> GroupSums | None:
    """Read the state of either kind of sums."""
    if state is None:
        return None
    return ExactGroups.from_state(state) if "sums" in state else GroupMoments(**state)


def _label_groups(axes: Axes, groups: list[Name]) -> None:
    """Write the groups' names along the axis, or every few of them if they are many."""
    step = math.ceil(len(groups) / _MOST_LABELS)
    labels = [str(group) for group in groups[::step]]
    turn = 90 if len(labels) * max(map(len, labels)) > _MOST_LEVEL_LETTERS else 0
    axes.set_xticks(range(0, len(groups), step), labels, rotation=turn, parse_math=False)
    axes.set_xlim(-0.5 * step, len(groups) - 1 + 0.5 * step)


class Groups(Simulated):
    """What `simulate` found for each group. ``found["AKs"]`` is the `Estimate` of one group.

    `len` counts the groups, and iteration gives their keys, as for a dict. ``+`` and `sum` merge
    the results of the same study, and refuse to count a deal twice.

    Attributes
    ----------
    reached : bool or None
        Whether `target_stderr` was met in every group that occurred; None without one.
    """

    def __init__(
        self,
        sums: GroupSums | None,
        group_names: tuple[Name, ...] | None,
        known: Known,
        runs: Runs | int,
        reached: bool | None = None,
    ) -> None:
        self._sums = sums
        self._group_names = group_names
        self._known = known
        self._runs = runs
        self.reached = reached

    @LazyAttribute
    def _keys(self) -> list[int]:
        return [] if self._sums is None else self._sums.keys.tolist()

    @LazyAttribute
    def _places(self) -> dict[Name, int | None]:
        """Each group's place among the sums, or None if it has no deals."""
        places: dict[Name, int | None] = {key: place for place, key in enumerate(self._keys)}
        if self._group_names is None:
            return places
        return {name: places.get(key) for key, name in enumerate(self._group_names)}

    @LazyAttribute
    def groups(self) -> tuple[Name, ...]:
        """The groups' names, or else the keys that occurred, in the order of `mean`."""
        return tuple(self._places)

    @property
    def names(self) -> tuple[Name, ...]:
        """The columns' names, as for an `Estimate`; empty unless the statistic gave a dict."""
        return () if self._sums is None else self._sums.names

    def _for_every_group(self, figures: NDArray[Scalar], missing: float) -> NDArray[Scalar]:
        """Return the figures with a row of `missing` for each named group that has no deals."""
        if self._group_names is None:
            return figures
        every = np.full((len(self), *figures.shape[1:]), missing, figures.dtype)
        every[np.array(self._keys, np.intp)] = figures
        return every

    def _figure(self, name: str) -> Floats:
        """Return the mean, stderr or std of every group."""
        if self._sums is None:
            return np.full(len(self), np.nan)
        figures = getattr(self._sums, name).reshape(-1, *self._sums.shape)
        return self._for_every_group(figures, np.nan)

    @property
    def mean(self) -> Floats:
        """Each group's mean, or NaN if it has no deals. Columns make a second axis."""
        return self._figure("mean")

    @property
    def stderr(self) -> Floats:
        """The standard error of each `mean`. It is NaN for a sample of under two deals."""
        return self._figure("stderr")

    @property
    def std(self) -> Floats:
        """The standard deviation of one deal's value in each group, as for an `Estimate`."""
        return self._figure("std")

    @property
    def n(self) -> NDArray[np.int64]:
        """The number of deals in each group, as int64 or, past that, as Python's integers."""
        sizes = np.zeros(0, np.int64) if self._sums is None else self._sums.n
        return self._for_every_group(sizes, 0)

    def __len__(self) -> int:
        return len(self._places)

    def __iter__(self) -> Iterator[Name]:
        return iter(self._places)

    def __contains__(self, group: object) -> bool:
        return isinstance(group, str | int | np.generic) and group in self._places

    def __getitem__(self, group: Name) -> Estimate:
        """Return the estimate of one group's deals."""
        if group not in self:
            fault = f"there is no group {brief(group)} among {brief(self.groups)}"
            if isinstance(group, str | int) and group in self.names:
                fault += f"; for that column, write found[group][{group!r}]"
            raise NotFoundError(fault)
        place = self._places[group]
        if place is None or self._sums is None:
            return Estimate(NO_SUMS if self.exact else NO_ROWS, self._known, self._runs)
        return Estimate(self._sums.of(place), self._known, self._runs)

    def keys(self) -> tuple[Name, ...]:
        """Return `groups`, so that ``dict(found)`` works."""
        return self.groups

    def values(self) -> Iterator[Estimate]:
        """Give each group's `Estimate`."""
        return map(self.__getitem__, self)

    def items(self) -> Iterator[tuple[Name, Estimate]]:
        """Give each group with its `Estimate`."""
        return ((group, self[group]) for group in self)

    def __add__(self, other: Groups) -> Groups:
        if not isinstance(other, Groups):
            return NotImplemented
        if self._group_names != other._group_names:
            raise InputError("these results have different names for their groups")
        runs = self._runs_with(other)
        sums = other._sums if self._sums is None else self._sums
        if isinstance(self._sums, GroupMoments) and isinstance(other._sums, GroupMoments):
            sums = copy.deepcopy(self._sums).merge(other._sums)
        return Groups(sums, self._group_names, self._known, runs)

    def _columns(self) -> Sequence[Name]:
        """Return the columns' names or places. A statistic of one number has none."""
        if self._sums is None or not self._sums.shape:
            return ()
        return self.names or range(self._sums.shape[0])

    def _headings(self) -> list[str]:
        headings = [name if isinstance(name, str) else f"column {name}" for name in self._columns()]
        return headings or ["mean"]

    def _title(self) -> str:
        counted = int(self.n.sum())
        tried = f" of {self.tried:,}" if self.tried != counted else ""
        groups = "group" if len(self) == 1 else "groups"
        exactly = "exactly " if self.exact else ""
        missed = "; target not reached" if self.reached is False else ""
        return f"{len(self):,} {groups} from {exactly}{counted:,}{tried} deals{missed}"

    def _shown_places(self, room: int) -> list[int]:
        """Return the places of the groups, less those without deals if there is not `room`."""
        occurring = np.flatnonzero(self.n).tolist()
        return occurring if len(self) > room and occurring else list(range(len(self)))

    def _table(self) -> list[list[str]]:
        """Return a header and then rows of text. Of many groups, only the ends are shown."""
        headings = self._headings()
        more = ["..."] if len(headings) > _MOST_COLUMNS else []
        means = self.mean.reshape(len(self), len(headings))[:, :_MOST_COLUMNS]
        errors = self.stderr.reshape(len(self), len(headings))[:, :_MOST_COLUMNS]
        sizes = self.n

        def row(place: int) -> list[str]:
            figures = [
                figure_text(mean, stderr if stderr > 0 else None)
                for mean, stderr in zip(means[place], errors[place], strict=True)
            ]
            return [str(self.groups[place]), *figures, *more, f"{sizes[place]:,}"]

        header = ["group", *headings[:_MOST_COLUMNS], *more, "deals"]
        places = self._shown_places(_MOST_ROWS)
        if len(places) <= _MOST_ROWS:
            return [header, *map(row, places)]
        gap = ["..."] * len(header)
        return [header, *map(row, places[:_END_ROWS]), gap, *map(row, places[-_END_ROWS:])]

    def __repr__(self) -> str:
        rows = self._table()
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = [self._title()]
        for *cells, deals in rows:
            padded = map(str.ljust, cells, widths)
            lines.append("  ".join([*padded, deals.rjust(widths[-1])]))
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        header, *rows = self._table()
        return table_html(header, (list(map(html.escape, row)) for row in rows), self._title())

    def plot(self, path: PathLike | None = None, ax: Axes | None = None) -> Figure:
        """Draw each group's mean, with a bar of one standard error on either side.

        Parameters
        ----------
        path : str or path, optional
            A .png, .svg or .pdf file to write.
        ax : matplotlib Axes, optional
            Where to draw; by default in a new figure.

        Returns
        -------
        matplotlib Figure
        """
        if self._sums is None:
            raise InputError("there is nothing to draw: no deal counted")
        shown = self._shown_places(_MOST_LABELS)
        groups = [self.groups[place] for place in shown]
        is_numbered = all(type(group) is int and abs(group) < _EXACT_AS_FLOAT for group in groups)
        places = np.array(groups) if is_numbered else np.arange(len(groups))
        means = self.mean.reshape(len(self), -1)[shown].T
        errors = self.stderr.reshape(len(self), -1)[shown].T
        shifts = np.linspace(-0.3, 0.3, len(means) + 2)[1:-1]  # so that no column hides another
        dot_size = 5 if len(groups) <= _MOST_LABELS else 2
        with drawing(path, ax, (7, 4)) as axes:
            lines = [
                axes.errorbar(places + shift, mean, stderr, fmt="o", ms=dot_size, elinewidth=1)
                for shift, mean, stderr in zip(shifts, means, errors, strict=True)
            ]
            if self._columns() and len(lines) <= _MOST_LINES:
                for label in axes.legend(lines, self._headings()).get_texts():
                    label.set_parse_math(False)
            if is_numbered:
                axes.locator_params(axis="x", integer=True)
            else:
                _label_groups(axes, groups)
            meaning = "mean" if self.exact else "mean ± one standard error"
            axes.set(title=self._title(), xlabel="group", ylabel=meaning)
        figure: Figure = axes.figure
        return figure

    def _fields(self) -> dict[str, object]:
        names = ("groups", "names", "mean", "stderr", "std", "n", "reached")
        return {name: getattr(self, name) for name in names} | super()._fields()

    def _frame(self) -> Frame:
        axes: dict[str, Sequence[Name]] = {"group": self.groups}
        sizes = self.n
        if self._columns():
            axes["column"] = self._columns()
            sizes = sizes[:, None]
        return Frame(axes, {"mean": self.mean, "stderr": self.stderr, "n": sizes})

    def _state(self) -> dict[str, object]:
        return {
            "sums": None if self._sums is None else self._sums.state(),
            "group_names": self._group_names,
            "reached": self.reached,
            **super()._state(),
        }

    def _restore(self, state: dict[str, Any]) -> None:
        super()._restore(state)
        self._sums = restored_groups(state["sums"])
        self._group_names = state["group_names"]
        self.reached = state["reached"]
