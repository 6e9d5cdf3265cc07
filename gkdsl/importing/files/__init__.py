"""Reads CSV files and workbooks as grids of cells."""
