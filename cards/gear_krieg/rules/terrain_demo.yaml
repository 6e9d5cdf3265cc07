game: gear_krieg
title: Terrain
section: Movement
order: 13
source: Gear Krieg demo rules
alternative: {name: demo, replaces: terrain}
columns:
  terrain: {type: text}
  infantry_mp: {type: integer, label: Inf., min: 0}
  walker_mp: {type: integer, label: Walk, min: 0}
  ground_mp: {type: integer, label: Ground, min: 0}
  added: {type: flag, label: Adds}
  obscurement: {type: integer, label: Obsc., min: 0}
  dangerous_for: {type: text, label: Dangerous for}
  damage_points: {type: integer, label: DP, min: 0}
rows:
  - [Clear, 1, 1, 1, no, 0, ~, ~]
  - [Rough, 1, 1, 2, no, 0, ~, ~]
  - [Woodland, 2, 2, 3, no, 2, ~, ~]
  - ["+1 elevation", 2, 2, 2, yes, 0, ~, ~]
  - ["-1 elevation", 1, 1, 0, yes, 0, ~, ~]
notes:
  - Infantry can always move 1 MU.
  - On a road, a Ground vehicle has extra MP of half its current speed, rounded down.
