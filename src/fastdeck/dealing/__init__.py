"""Decks, games and dealers."""
