"""Army lists, and the support that they buy."""
