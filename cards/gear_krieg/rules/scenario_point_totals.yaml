game: gear_krieg
title: Size of game
section: Scenarios
order: 26
source: Gear Krieg Wargaming Companion
columns:
  tv_per_side: {type: integer, label: TV a side, min: 0}
  battle: {type: text}
  min_hours: {type: integer, label: "Hours, from", min: 0}
  max_hours: {type: integer, label: to, min: 0}
rows:
  - [500, Patrol/Recon, 1, 1]
  - [1000, Heavy Patrol/Strike Force, 2, 3]
  - [2000, Raid, 3, 4]
  - [4000, Minor Battle, 5, 6]
  - [7000, Major Battle, 8, ~]
