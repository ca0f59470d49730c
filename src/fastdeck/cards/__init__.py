"""Cards, how people write them, and ranges of hands."""
