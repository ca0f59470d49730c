"""Conditions on a hand, and dealing that meets them."""
