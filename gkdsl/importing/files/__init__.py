"""CSV files and workbooks, to grids of cells."""
