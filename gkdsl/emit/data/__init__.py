"""The outputs for other programs."""
