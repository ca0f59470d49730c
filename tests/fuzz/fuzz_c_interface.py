"""Fuzzes the C interface, and `reshuffle`. See docs/architecture.md for how to run it."""

import sys
from pathlib import Path

import atheris
import numpy as np

sys.path.append(str(Path(__file__).parents[1]))

with atheris.instrument_imports(include=["fastdeck"]):
    from c_interface import check_any_call

    import fastdeck as fd
    from fastdeck._core import kernels


def one_input(data):
    take = atheris.FuzzedDataProvider(data)
    handle, count = take.ConsumeIntInRange(0, 2), take.ConsumeUInt(take.PickValueInList([1, 2, 8]))
    number, k, null = take.ConsumeUInt(8), take.ConsumeUInt(4), take.ConsumeIntInRange(0, 9) == 9
    rows, width, size = (take.ConsumeIntInRange(0, 140) for _ in range(3))
    cards = take.ConsumeBytes(take.remaining_bytes()) or b"\xff"
    check_any_call(cards * (1 + k % 40), handle, count, number, k, null)
    piles, found = np.resize(np.frombuffer(cards, np.uint8), (rows, width)), set()
    for name in fd.kernels():
        kernels.use(name)
        found.add(fd.reshuffle(piles, rng=k, size=size, out=np.empty((rows, size), "u1")).tobytes())
    assert len(found) == 1


if __name__ == "__main__":
    atheris.Setup(sys.argv, one_input)
    atheris.Fuzz()
