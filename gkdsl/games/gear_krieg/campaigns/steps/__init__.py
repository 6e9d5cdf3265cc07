"""The steps after a battle, a module for each. `replay.py` applies them in order."""
