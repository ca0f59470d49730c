"""Deals that differ only in the names of their suits."""
