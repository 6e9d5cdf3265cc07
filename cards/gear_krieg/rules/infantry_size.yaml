game: gear_krieg
title: Squad Size
section: Units
order: 22
source: Gear Krieg Wargaming Companion
columns:
  min_troopers: {type: integer, min: 0}
  max_troopers: {type: integer, label: Troopers, min: 0}
  size: {type: integer, min: 0}
band: {from: min_troopers, to: max_troopers}
rows:
  - [1, 1, 1]
  - [2, 3, 2]
  - [4, 7, 3]
  - [8, 15, 4]
  - [16, ~, 5]
notes:
  - The skirmish rules use the ROF bonus + 1 instead.
