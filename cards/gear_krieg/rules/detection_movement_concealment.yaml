game: gear_krieg
title: Concealment by distance moved
section: Detection
order: 20
source: Gear Krieg Wargaming Companion
columns:
  min_mu: {type: integer, min: 0}
  max_mu: {type: integer, label: MU moved, min: 0}
  concealment_modifier: {type: modifier, label: Concealment}
band: {from: min_mu, to: max_mu}
rows:
  - [0, 0, 3]
  - [1, 2, 2]
  - [3, 4, "?"]
  - [5, 6, "?"]
  - [7, 9, "?"]
  - [10, 19, "?"]
  - [20, ~, "?"]
notes:
  - Against sight only. Each point of ROF used is a further -1.
