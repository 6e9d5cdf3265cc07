game: gear_krieg
title: Damage against armor
section: Damage
order: 8
source: Gear Krieg demo rules
alternative: {name: demo, replaces: damage_vs_armor}
columns:
  outcome: {type: text}
  armor_multiple: {type: integer, label: × armor, min: 0, max: 100}
  armor_loss: {type: integer, label: Armor lost, min: 0}
  effect: {type: text}
key: [outcome]
rows:
  - [no_effect, 0, 0, ~]
  - [light, 1, 0, Take a counter. Two make a Heavy]
  - [heavy, 2, 0, "Halve MP and weapon damage, rounding up. Two make an Overkill"]
  - [overkill, 3, ~, Destroyed]
