"""Campaigns. Nothing is stored but the log of battles: `replay.py` derives all else from it."""
