"""What one cell says, as source text."""
