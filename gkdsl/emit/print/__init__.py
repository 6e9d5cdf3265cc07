"""The outputs for people to look at."""
