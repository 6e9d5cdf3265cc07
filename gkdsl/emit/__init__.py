"""The outputs of `build`. `formats.py` lists them, and says how to add one."""
