"""Deals to files, Arrow tables and pandas frames."""
