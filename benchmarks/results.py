"""Reads what a run of the benchmarks wrote."""

from typing import NamedTuple

from targets import Row


class Outcome(NamedTuple):
    """A race that was run."""

    ours: Row
    peer: Row
    least: float
    ratio: float


class Results:
    """`times` has each row's nanoseconds an item, from its median round."""

    def __init__(self, written):
        cpu = written["machine_info"]["cpu"]
        self.processor = cpu["brand_raw"]
        self.model = f"family {cpu.get('family')}, model {cpu.get('model')}"
        self.python = written["machine_info"]["python_version"]
        self.kernel = written["kernel"]
        self.times = {}
        for timed in written["benchmarks"]:
            row = Row(timed["group"], timed["extra_info"]["who"])
            each = timed["stats"]["median"] * 1e9 / timed["extra_info"]["count"]
            self.times[row] = min(each, self.times.get(row, each))
        self.races = [
            Outcome(Row(*race["ours"]), Row(*race["peer"]), race["least"], race["ratio"])
            for race in written["ratios"]
        ]

    def times_of(self, work):
        """Return the time of each who did a piece of work."""
        return {row.who: each for row, each in self.times.items() if row.work == work}

    def best_peer(self, work):
        """Return the quickest other than ourselves, or None."""
        times = self.times_of(work)
        peers = [who for who in times if not who.startswith(("fastdeck", "only"))]
        return min(peers, key=times.get, default=None)

    def ratio(self, work, peer, ours="fastdeck"):
        """Return how many times as fast we are: in alternation, if the two were raced so."""
        for race in self.races:
            if race.ours == (work, ours) and race.peer == (work, peer):
                return race.ratio
        return self.times[work, peer] / self.times[work, ours]
