"""Released pickles name this module."""

from fastdeck.scoring.rankings import Category

__all__ = ["Category"]
