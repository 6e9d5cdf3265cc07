"""A project's files, settings and packs. Start at `workspace.py`, which every front end opens."""
