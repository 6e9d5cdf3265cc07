"""Forms, made from the schemas' shapes. None of this knows a game."""
