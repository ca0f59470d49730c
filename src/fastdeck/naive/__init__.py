"""The algorithms of three programming articles, as written: baselines, not tools."""

from fastdeck.naive.removal import deal_by_removal
from fastdeck.naive.shuffles import nearest_free_slot, top_to_random

__all__ = ["deal_by_removal", "nearest_free_slot", "top_to_random"]
