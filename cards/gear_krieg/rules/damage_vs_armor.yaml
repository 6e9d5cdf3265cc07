game: gear_krieg
title: Damage against armor
section: Damage
order: 8
source: Gear Krieg Wargaming Companion
columns:
  outcome: {type: text}
  armor_multiple: {type: integer, label: × armor, min: 0, max: 100}
  armor_loss: {type: integer, label: Armor lost, min: 0}
  effect: {type: text}
key: [outcome]
rows:
  - [no_effect, 0, 0, ~]
  - [light, 1, 1, Roll for systems damage]
  - [heavy, 2, 2, Roll for systems damage]
  - [overkill, 3, ~, Destroyed]
notes:
  - Damage is the Margin of Success times the damage multiplier. Only the worst result applies.
