game: gear_krieg
title: Artillery response time
section: Combat
order: 7
source: Gear Krieg Wargaming Companion
columns:
  min_distance_mu: {type: integer, label: From (MU), min: 0}
  max_distance_mu: {type: number, label: Up to (MU), min: 0}
  tactical_turns: {type: integer, min: 0}
  skirmish_turns: {type: integer, min: 0}
band: {to: max_distance_mu}
rows:
  - [0, 64, 0, 0]
  - [65, 128, 0, 1]
  - [129, 192, 0, 2]
  - [193, 256, 0, 3]
  - [257, 320, 0, 4]
  - [321, 384, 1, 5]
notes:
  - Each further 64 MU takes a skirmish turn more. Five of those make a tactical turn.
