"""Means and distributions of a statistic over many deals."""
