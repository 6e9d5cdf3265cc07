"""The catalogue: cards to search on a screen, with its scripts and styles."""
