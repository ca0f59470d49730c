from typing import Any

from numpy.typing import DTypeLike, NDArray

def aligned_empty(shape: tuple[int, ...], dtype: DTypeLike, most: int) -> NDArray[Any]: ...
