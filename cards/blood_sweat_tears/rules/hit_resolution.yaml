game: blood_sweat_tears
title: Hits
section: Fire
order: 2
source: Blood, Sweat, and Tears
columns:
  d6_min: {type: integer, min: 0}
  d6_max: {type: integer, label: d6, min: 0}
  result: {type: text, choices: [Miss, Pin, Suppress, Kill]}
  may_move: {type: flag, label: Moves}
  may_fire: {type: flag, label: Fires}
  effect: {type: text}
band: {from: d6_min, to: d6_max, die: 6}
rows:
  - [1, 1, Miss, yes, yes, It does not count as a hit]
  - [2, 3, Pin, no, yes, "In close combat, two are a Suppress"]
  - [4, 5, Suppress, no, no, "It replaces a Pin. In close combat, two are a Kill"]
  - [6, 6, Kill, no, no, "Suppressed, and one fire die fewer for good. A second removes the base"]
notes:
  - Roll again each die that hit.
