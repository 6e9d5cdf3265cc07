"""Exact chances of each outcome of an attack."""
