import numpy as np
from numpy.typing import NDArray

def renumber(
    rows: NDArray[np.uint8],
    kind_of: NDArray[np.uint8],
    copies: NDArray[np.int16],
    out: NDArray[np.uint8],
    faulty: NDArray[np.uint8],
) -> int: ...
def count_cards(
    rows: NDArray[np.uint8],
    places: NDArray[np.int64],
    follows: NDArray[np.int64],
    hashes: NDArray[np.uint64],
) -> None: ...
def count_orders(
    rows: NDArray[np.uint8],
    draws: NDArray[np.int64],
    ahead: NDArray[np.int64],
    trace: NDArray[np.uint8] | None,
) -> int: ...
def count_matches(
    columns: NDArray[np.uint8], n: int, disjoint: bool, matches: NDArray[np.int64]
) -> None: ...
