"""The thin wrapper: a Deck, shuffles in bulk, and Shoes."""
