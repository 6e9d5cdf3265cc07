"""Finds the tables in a sheet, and what their columns mean."""
