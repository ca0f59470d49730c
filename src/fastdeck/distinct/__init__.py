"""The distinct deals of a deck, counted and walked in order. Copies of a card are alike."""
