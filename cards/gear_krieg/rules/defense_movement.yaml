game: gear_krieg
title: Defense by distance moved
section: Combat
order: 3
source: Gear Krieg Wargaming Companion
columns:
  min_mu: {type: integer, min: 0}
  max_mu: {type: integer, label: MU moved, min: 0}
  modifier: {type: modifier}
band: {from: min_mu, to: max_mu}
rows:
  - [0, 0, -3]
  - [1, 2, -2]
  - [3, 4, -1]
  - [5, 6, 0]
  - [7, 9, 1]
  - [10, 19, 2]
  - [20, 99, 3]
  - [100, 999, 4]
notes:
  - Infantry has no modifier for moving.
