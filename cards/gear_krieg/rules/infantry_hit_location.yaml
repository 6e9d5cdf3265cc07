game: gear_krieg
title: Infantry hit location
section: Damage
order: 12
source: Gear Krieg Wargaming Companion
columns:
  die: {type: integer, label: d6, min: 0}
  start_trooper: {type: integer, label: First trooper, min: 0}
  direction: {type: text}
band: {from: die, to: die, die: 6}
rows:
  - [1, 1, down]
  - [2, 3, down]
  - [3, 5, down]
  - [4, 6, up]
  - [5, 8, up]
  - [6, "?", up]
notes:
  - The trooper for a 6 reads as 0. It probably means the tenth.
