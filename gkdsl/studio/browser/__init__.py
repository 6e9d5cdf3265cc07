"""The studio inside a browser's worker, in place of `server.py`. `standalone/` builds its page."""
