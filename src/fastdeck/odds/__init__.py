"""Equity in poker: for one position, for many, and for every hand of a range."""
