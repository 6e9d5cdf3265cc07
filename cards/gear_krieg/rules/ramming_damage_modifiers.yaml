game: gear_krieg
title: "Ramming: damage"
section: Movement
order: 16
source: Gear Krieg Wargaming Companion
columns:
  min_impact_speed: {type: integer, min: 0}
  max_impact_speed: {type: integer, label: Impact speed, min: 0}
  damage_modifier: {type: modifier}
band: {from: min_impact_speed, to: max_impact_speed}
rows:
  - [1, 2, -2]
  - [3, 4, -1]
  - [5, 6, 0]
  - [7, 9, 1]
  - [10, 19, 2]
  - [20, 99, 3]
notes:
  - Neither rulebook says which figure this modifies.
