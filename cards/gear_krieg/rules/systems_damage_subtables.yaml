game: gear_krieg
title: "Systems damage: A, Fire Control, and B, Structure"
section: Damage
order: 10
source: Gear Krieg Wargaming Companion
columns:
  subtable: {type: text, label: Table}
  roll: {type: integer, min: 0}
  effect: {type: text}
band: {from: roll, to: roll, per: [subtable]}
rows:
  - [A, 1, "-1 to one weapon"]
  - [A, 2, "-2 to one weapon"]
  - [A, 3, "-1 to all weapons"]
  - [A, 4, One weapon is destroyed]
  - [A, 5, "Fire Control is destroyed: -5 to attacks"]
  - [A, 6, Roll twice on this subtable]
  - [A, 7, "Ammunition and fuel are hit: roll on the next table"]
  - [B, 1, "-1 MP"]
  - [B, 2, Half MP (round down)]
  - [B, 3, "-1 Maneuver"]
  - [B, 4, "-2 Maneuver"]
  - [B, 5, Cannot move]
  - [B, 6, "75% of the crew lost, at least 1 man"]
  - [B, 7, "The vehicle is destroyed, and its crew survives"]
