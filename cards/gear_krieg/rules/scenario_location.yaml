game: gear_krieg
title: Theater
section: Scenarios
order: 29
source: Gear Krieg Wargaming Companion
columns:
  die_min: {type: integer, min: 0}
  die_max: {type: integer, label: d6, min: 0}
  theater: {type: text}
band: {from: die_min, to: die_max, die: 6}
rows:
  - [1, 2, European]
  - [3, 4, North African]
  - [5, 6, Far Eastern]
