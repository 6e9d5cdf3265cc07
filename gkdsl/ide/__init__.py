"""Help for someone who is writing source by hand. Its answers are in spans, for any editor."""
