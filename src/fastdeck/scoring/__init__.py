"""Hand values and showdowns."""
