game: gear_krieg
title: Fire arcs
section: Combat
order: 5
source: Gear Krieg Wargaming Companion; Gear Krieg demo rules
columns:
  code: {type: text}
  name: {type: text, label: Arc}
  degrees: {type: integer, min: 0}
rows:
  - [F, Forward, 180]
  - [Rt, Right, 180]
  - [L, Left, 180]
  - [Rr, Rear, 180]
  - [FF, Fixed Forward, 120]
  - [T, Turreted, 360]
notes:
  - Fixed Forward is the demo rules' figure. The Companion's Wide Angle rule calls a fixed arc 60°.
