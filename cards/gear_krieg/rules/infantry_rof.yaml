title: Massed fire
section: Combat
order: 4
source: Gear Krieg Wargaming Companion; Gear Krieg demo rules
columns:
  min_troopers: {type: integer}
  max_troopers: {type: integer, label: Men with the same weapon}
  rof_bonus: {type: modifier, label: ROF bonus}
band: {from: min_troopers, to: max_troopers}
rows:
  - [1, 1, 0]
  - [2, 3, 1]
  - [4, 7, 2]
  - [8, ~, 3]
