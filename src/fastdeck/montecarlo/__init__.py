"""Equity and simulation."""
