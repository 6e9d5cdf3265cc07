"""A datacard and rules-data compiler for WW2 wargames. docs/python.md describes this API.

These five names are the whole of it. Every module under `gkdsl` is private.
"""

from gkdsl.api import SourceError, build, check, explain, load

__all__ = ["SourceError", "build", "check", "explain", "load"]
__version__ = "1.0.0"
