"""Shuffles in bulk, one `Deck`, and many `Shoes`.

Start with bulk.py: it checks the arguments, allocates the result, and has a `Plan` of the core fill
it. `Deck` and `Shoes` keep their cards in compiled halves beside them.
"""
