"""Plays two forces against each other, with dice. docs/reference/playtest.md has the rules.

`match` makes the armies, and `engagement` plays one game by the rules. `doctrine` makes every
choice that a player would. An attack is rolled by `attacks`, with the rules of `combat/`.
"""
