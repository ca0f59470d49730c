"""Unfinished checkpoints. Running this in each release wrote them to its folder of fixtures."""

import contextlib
import pickle
import shutil

import numpy as np
import pytest

import fastdeck as fd
from stored.first_release import FIXTURES


# The checkpoints know what these three do, so they must stay as they are.
def columns(deals):
    return {"root": np.sqrt(deals.cards.max(axis=1) + 0.5), "low": deals.cards.min(axis=1)}


def highest(deals):
    return deals.cards.max(axis=1)


def lowest_kind(deals):
    return deals.cards.min(axis=1) % 3


def run(name, **options):
    holdem = fd.Dealer("holdem", 2, hands={1: "TT+"}, rng=42, start=5)
    library = fd.Dealer.from_deck(list(range(6)) * 4, [3, 1])
    if name == "mean":
        return fd.simulate(columns, holdem, 10**9, target_stderr=0.008, **options)
    if name == "counts":
        return fd.histogram(highest, holdem, 1000, bins=[40, 48, 52], batch=100, **options)
    if name == "groups":
        return fd.simulate(columns, holdem, 1000, by=lowest_kind, batch=100, **options)
    if name == "exact_groups":
        return fd.simulate(columns, library, exact=True, by=lowest_kind, batch=50, **options)
    if name == "exact_mean":
        return fd.simulate(columns, library, exact=True, batch=50, **options)
    return fd.histogram(highest, library, exact=True, bins=6, batch=50, **options)


NAMES = ["mean", "counts", "exact_mean", "exact_counts"]
STORED = {"v4": NAMES, "v5": [*NAMES, "groups", "exact_groups"]}


@pytest.mark.parametrize(
    ("release", "name"), [(release, name) for release, names in STORED.items() for name in names]
)
def test_a_run_goes_on_from_a_stored_checkpoint(tmp_path, monkeypatch, release, name):
    path = shutil.copy(FIXTURES / release / f"checkpoint_{name}.pickle", tmp_path)
    told = []
    unbroken = run(name)
    monkeypatch.setattr("fastdeck.simulation.runner.batch_size", lambda setup: 64)
    found = run(name, checkpoint=path, progress=told.append)
    assert told[0] == 2 * told[1]
    for field, value in unbroken.to_dict().items():
        is_float = field in ("mean", "stderr", "std")
        assert found.to_dict()[field] == (
            pytest.approx(np.array(value), 1e-12) if is_float else value
        )


def test_older_estimates_give_a_std_or_say_why_not():
    sampled = pickle.loads((FIXTURES / "v2/loops.pickle").read_bytes())["estimate"]
    assert sampled.std == pytest.approx(sampled.stderr * sampled.n**0.5)
    exact = pickle.loads((FIXTURES / "v3/classes.pickle").read_bytes())["estimate"]
    with pytest.raises(fd.FastdeckError, match="kept no standard deviation"):
        pickle.loads(pickle.dumps(exact)).std  # noqa: B018


@pytest.mark.parametrize("spread", [1, 1e8])
def test_older_estimates_give_the_error_of_a_difference_or_nan(spread):
    def close(deals):
        luck = deals.board[:, 0] * spread
        return {"a": luck + (deals.board[:, 1] > 9), "b": luck, "same": luck, "twice": 2 * luck}

    new = fd.simulate(close, fd.Dealer(rng=1), 999)
    make, arguments, state = new.__reduce__()
    (old := make(*arguments)).__setstate__(state | {"moments": state["moments"][:8]})
    expected = new.difference("a", "b").stderr if spread == 1 else np.nan
    assert old.difference("a", "b").stderr == pytest.approx(expected, nan_ok=True)
    assert old.difference("twice", "b").stderr == pytest.approx(new["b"].stderr)
    assert old.difference("same", "b").stderr == 0


if __name__ == "__main__":
    for name in STORED["v5"]:
        path = FIXTURES / f"v5/checkpoint_{name}.pickle"
        twice = [0]
        assert not path.exists()
        with contextlib.suppress(IndexError):
            run(name, checkpoint=path, progress=lambda _, twice=twice: twice.pop())
