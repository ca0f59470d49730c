"""Deals from files, Arrow tables and pandas frames."""
