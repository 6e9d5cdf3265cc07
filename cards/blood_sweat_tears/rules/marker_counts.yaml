game: blood_sweat_tears
title: Fire markers of crews and commanders
source: Blood, Sweat, and Tears
on_sheet: no
columns:
  rule: {type: text}
  case: {type: text}
  markers: {type: integer, min: 0, max: 30}
key: [rule]
rows:
  - [as_rifles, Fewer for a crew that fires as Rifles, 1]
  - [sustained, "Sustained fire, for each HMG", 2]
  - [hmg, "An HMG's ordinary fire, if its own figures are lost (assumed)", 7]
  - [commander_lost, On each subordinate base when a commander is removed, 2]
  - [commander_lost_near, "The same, if it is in his command", 3]
