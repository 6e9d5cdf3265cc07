game: gear_krieg
title: Systems damage
section: Damage
order: 9
source: Gear Krieg Wargaming Companion
columns:
  die: {type: integer, label: d6, min: 0}
  system: {type: text}
  light: {type: text}
  heavy: {type: text}
band: {from: die, to: die, die: 6}
rows:
  - [1, Fire Control, Subtable A, "Subtable A, +1"]
  - [2, Structure, Subtable B, "Subtable B, +1"]
  - [3, Crew, "Stunned: 1 action fewer for 1 turn", "10% lost, at least 1 man"]
  - [4, Movement, "-1 MP", "Half MP (round down), -2 Maneuver"]
  - [5, Auxiliary, "1d6 systems at -1", "1d6 systems destroyed"]
  - [6, Two systems, Roll twice, Roll twice]
