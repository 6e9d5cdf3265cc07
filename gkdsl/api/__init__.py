"""The Python API, which the command line also runs on. `gkdsl/__init__.py` lists its public names.

A name with an underscore is hidden from programs, but this folder and `cli/` share it. Each method
imports what it needs, so that no command pays for another.
"""
