"""Released pickles name this module."""

from fastdeck.montecarlo.equity_result import Equity

__all__ = ["Equity"]
