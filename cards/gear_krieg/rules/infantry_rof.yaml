game: gear_krieg
title: Massed fire
section: Combat
order: 4
source: Gear Krieg Wargaming Companion; Gear Krieg demo rules
columns:
  min_troopers: {type: integer, min: 0}
  max_troopers: {type: integer, label: Men with the same weapon, min: 0}
  rof_bonus: {type: modifier, label: ROF bonus}
band: {from: min_troopers, to: max_troopers}
rows:
  - [1, 1, 0]
  - [2, 3, 1]
  - [4, 7, 2]
  - [8, ~, 3]
