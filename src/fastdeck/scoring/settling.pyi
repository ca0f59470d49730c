import numpy as np
from numpy.typing import NDArray

def pay(
    values: NDArray[np.uint16], table: NDArray[np.generic], out: NDArray[np.generic]
) -> None: ...
def categories_of(steps: NDArray[np.int16], scores: NDArray[np.integer]) -> NDArray[np.int16]: ...
def fold(values: NDArray[np.uint16], folded: NDArray[np.uint8]) -> None: ...
def fill_folded(
    rows: NDArray[np.uint8], folded: NDArray[np.uint8], hole: int, lowest_card: int
) -> None: ...
def side_pots(
    stakes: NDArray[np.float64], bits: NDArray[np.uint32], pot: float
) -> list[tuple[float, int]]: ...
def pay_stakes(
    values: NDArray[np.uint16],
    shares: NDArray[np.float64],
    stakes: NDArray[np.float64],
    antes: NDArray[np.float64],
    out: NDArray[np.float64],
) -> None: ...
def mean_shares(
    tallies: NDArray[np.float64], paid: NDArray[np.float64], total: float
) -> NDArray[np.float64]: ...
