"""Slow, plain definitions that share no code with the package."""
