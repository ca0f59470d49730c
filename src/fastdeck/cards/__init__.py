"""Cards, how people write them, and sums over hands."""
