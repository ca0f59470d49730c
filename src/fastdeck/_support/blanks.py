"""What a blank cell is, in a file, a frame or a table of positions."""

import numpy as np

# White space, dashes, empty brackets and quotes, separators, and the end mark of an old text file.
_NOTHING = " \t\r\n\xa0\u200b\x1a-\u2013\u2014[]()'\",;|/"


def is_blank(cell: object) -> bool:
    """Say whether a cell is a null, an empty list, or empty text such as "-" or "[]"."""
    if isinstance(cell, str):
        return not cell.strip(_NOTHING).strip()
    if isinstance(cell, float | np.floating):
        return bool(cell != cell)
    if isinstance(cell, list | tuple | np.ndarray):
        return getattr(cell, "ndim", 1) > 0 and len(cell) == 0
    return cell is None or type(cell).__name__ in ("NAType", "NaTType")
