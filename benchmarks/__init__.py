"""Speed and memory, as ratios. docs/contributing.md has the figures."""
