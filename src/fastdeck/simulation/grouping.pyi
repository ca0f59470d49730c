import numpy as np
from numpy.typing import NDArray

def count_places(
    places: NDArray[np.bool_ | np.integer], least: int, span: int
) -> NDArray[np.int64]: ...
def sort_by_place(
    values: NDArray[np.float64],
    places: NDArray[np.bool_ | np.integer],
    least: int,
    firsts: NDArray[np.int64],
    out: NDArray[np.float64],
) -> None: ...
