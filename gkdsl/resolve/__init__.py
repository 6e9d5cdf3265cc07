"""Declarations in, checked records out, guided only by the shapes."""
