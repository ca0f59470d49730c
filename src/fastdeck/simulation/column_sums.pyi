import numpy as np
from numpy.typing import NDArray

def whole_sums(
    values: NDArray[np.bool_ | np.integer | np.floating], usual: int
) -> tuple[int, int, int]: ...
def float_sums(
    values: NDArray[np.float64], origin: float, distances: NDArray[np.float64]
) -> tuple[float, float, float]: ...
def sums_by_group(
    values: NDArray[np.float64], sizes: NDArray[np.int64], out: NDArray[np.float64]
) -> None: ...
def products(
    first: NDArray[np.float64], first_mean: float, second: NDArray[np.float64], second_mean: float
) -> float: ...
def all_products(
    distances: NDArray[np.float64], means: NDArray[np.float64]
) -> NDArray[np.float64]: ...
