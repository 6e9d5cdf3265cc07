game: gear_krieg
title: Massed fire
section: Combat
order: 4
source: Our club
columns:
  min_troopers: {type: integer}
  max_troopers: {type: integer, label: Men}
  rof_bonus: {type: modifier}
band: {from: min_troopers, to: max_troopers}
rows:
  - [1, 2, 0]
  - {min_troopers: 3, max_troopers: 5, rof_bonus: 1}
  - [6, ~, 2]
notes:
  - A house rule.
