"""Puts a sheet's edited cells into the sources that exist."""
