"""The face for a browser: a workspace kept open, and served on this machine."""
