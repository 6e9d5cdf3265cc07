game: gear_krieg
title: Ammunition and fuel hit
section: Damage
order: 11
source: Gear Krieg Wargaming Companion
columns:
  die_min: {type: integer, min: 0}
  die_max: {type: integer, label: d6, min: 0}
  effect: {type: text}
band: {from: die_min, to: die_max, die: 6}
rows:
  - [1, 3, "Ruptured: it can neither move nor fire"]
  - [4, 6, "It explodes, and its crew dies"]
