"""One unit attacking another: the rules behind odds, worth and the playtest.

A new rule goes where all of those meet it: `shots` for what can be fired, `attack_roll` for an
attack's modifiers, `target` for a defense's, `volleys` for spending actions, and `damage` for what
a hit does. docs/contributing.md has the steps.
"""
