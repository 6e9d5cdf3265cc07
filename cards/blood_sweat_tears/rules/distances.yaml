game: blood_sweat_tears
title: Distances and arcs
source: Blood, Sweat, and Tears
on_sheet: no
columns:
  rule: {type: text}
  figure: {type: text}
  value: {type: integer, min: 0, max: 1000}
  unit: {type: text}
key: [rule]
rows:
  - [moving_fire, Reach of fire on the move, 15, cm]
  - [command, Longest gap in a chain of command, 3, cm]
  - [convoy, Longest gap in a convoy, 15, cm]
  - [arc, Arc of fire, 180, degrees]
  - [hmg_arc, An HMG's arc of fire, 90, degrees]
