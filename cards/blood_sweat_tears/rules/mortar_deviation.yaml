game: blood_sweat_tears
title: Mortar deviation
section: Support weapons
order: 9
source: Blood, Sweat, and Tears
columns:
  d6: {type: integer, label: d6, min: 0}
  direction: {type: text}
band: {from: d6, to: d6, die: 6}
rows:
  - [1, Long Left]
  - [2, Long]
  - [3, Long Right]
  - [4, Short Left]
  - [5, Short]
  - [6, Short Right]
