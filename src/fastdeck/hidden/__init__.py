"""The hidden hands of a position, for game AI."""
