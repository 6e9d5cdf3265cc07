"""A game's tables and coefficients, under a project's own."""
