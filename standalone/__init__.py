"""Builds the studio as a static site and as one HTML file, which run gkdsl under Pyodide."""
