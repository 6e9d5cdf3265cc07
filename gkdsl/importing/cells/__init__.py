"""Reads the cells of a table's rows as source text."""
