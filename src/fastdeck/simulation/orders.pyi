import numpy as np
from numpy.typing import NDArray

def write_orders(
    cards: NDArray[np.uint8],
    row: int,
    columns: NDArray[np.int64],
    bounds: NDArray[np.int64],
    out: NDArray[np.uint8],
    rows: NDArray[np.int64],
) -> tuple[int, int]: ...
def write_random_orders(
    cards: NDArray[np.uint8],
    seed: int,
    columns: NDArray[np.int64],
    bounds: NDArray[np.int64],
    out: NDArray[np.uint8],
    in_runs: bool,
) -> None: ...
def find_rare(values: NDArray[np.bool_ | np.integer], rows: NDArray[np.int64]) -> int: ...
