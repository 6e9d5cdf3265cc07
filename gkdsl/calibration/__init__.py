"""Fits a price formula's coefficients to printed costs, or to worth."""
