"""Answers about a compiled project: worked out here, and printed by `cli`."""
