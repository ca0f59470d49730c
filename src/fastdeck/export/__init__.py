"""Deals to and from files, Arrow tables and pandas frames."""
