"""Speed and memory, as ratios. docs/measurements.md has the figures."""
