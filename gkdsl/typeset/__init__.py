"""Typst, its fonts, fitting cards and placing them on paper."""
