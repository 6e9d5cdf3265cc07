game: gear_krieg
title: Subplot group
section: Scenarios
order: 33
source: Gear Krieg Wargaming Companion
columns:
  die_min: {type: integer, min: 0}
  die_max: {type: integer, label: d6, min: 0}
  group: {type: text}
band: {from: die_min, to: die_max, die: 6}
rows:
  - [1, 2, Cinematic]
  - [3, 4, Military]
  - [5, 6, Unforeseen Events]
