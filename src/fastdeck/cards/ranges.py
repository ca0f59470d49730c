"""Released pickles name this module."""

from fastdeck.ranges.range import Range

__all__ = ["Range"]
