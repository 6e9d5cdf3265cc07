"""What units are made of, and who may have it."""
