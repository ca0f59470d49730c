"""Deals as files, Arrow tables and pandas frames."""
