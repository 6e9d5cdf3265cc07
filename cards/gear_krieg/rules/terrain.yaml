game: gear_krieg
title: Terrain
section: Movement
order: 13
source: Gear Krieg Wargaming Companion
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
  - [Rough/Rubble, 1, 1, 2, no, 0, ~, ~]
  - [Sand/Dust, 2, 2, 2, no, 0, "walker, ground", ~]
  - [Woods, 1, 1, 2, no, 1, "walker, ground", ~]
  - [Jungle, 2, 2, 3, no, 2, "walker, ground", ~]
  - [Swamp, 1, 3, 4, no, 1, "infantry, walker, ground", ~]
  - [Urban, 1, 1, 1, no, 1, ~, 80]
  - [Dense Urban, 1, 1, 2, no, 2, ~, 100]
  - [Water (Low), 2, 2, 3, no, 0, ~, ~]
  - ["30° slope", 4, 2, 2, yes, "?", ~, ~]
notes:
  - Figures are MP for each MU. A slope adds to the terrain under it.
  - Only amphibious units enter water, and never enter or leave it at Top speed.
  - At skirmish scale one building has 16 damage points, or 20 in Dense Urban.
