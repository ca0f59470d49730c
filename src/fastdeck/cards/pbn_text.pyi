import numpy as np
from numpy.typing import NDArray

def pbn_lines(cards: NDArray[np.uint8]) -> str | None: ...
