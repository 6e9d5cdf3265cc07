game: gear_krieg
title: Obscurement at skirmish scale
section: Movement
order: 14
source: Gear Krieg Wargaming Companion
columns:
  terrain: {type: text}
  mu_per_extra_point: {type: integer, label: MU for each further point, min: 0}
rows:
  - [Clear, ~]
  - [Rough, ~]
  - [Sand, ~]
  - [Woodland, 5]
  - [Jungle, 3]
  - [Swamp, 5]
  - [Water, 3]
notes:
  - Each sort of obscuring terrain crossed gives 1 point to begin with.
  - Water counts only for a defender who is in it and does not hover.
