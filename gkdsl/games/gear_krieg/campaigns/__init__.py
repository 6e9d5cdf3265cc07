"""Campaigns. Only the log of battles is stored, and `replay.py` derives the rest from it."""
