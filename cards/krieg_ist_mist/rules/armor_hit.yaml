game: krieg_ist_mist
title: d20 to hit armor
section: Fire
order: 5
source: Krieg Ist Mist
columns:
  gun_group: {type: integer, label: Gun group, min: 0}
  band: {type: text}
  a: {type: integer, min: 1, max: 20}
  b: {type: integer, min: 1, max: 20}
  c: {type: integer, min: 1, max: 20}
  d: {type: integer, min: 1, max: 20}
  e: {type: integer, min: 1, max: 20}
key: [gun_group, band]
rows:
  - [1, short, 12, 10, 8, 6, 3]
  - [1, medium, 16, 14, 12, 10, 8]
  - [1, long, 19, 17, 15, 13, 11]
  - [2, short, 15, 13, 11, 9, 5]
  - [2, medium, 19, 16, 14, 12, 10]
  - [2, long, ~, 19, 17, 15, 13]
  - [3, short, 17, 15, 13, 11, 6]
  - [3, medium, 19, 17, 16, 14, 12]
  - [3, long, ~, ~, 19, 17, 15]
  - [4, short, 19, 17, 14, 11, 7]
  - [4, medium, ~, ~, 19, 17, 15]
  - [4, long, ~, ~, ~, 19, 17]
  - [5, short, 19, 17, 15, 11, 7]
  - [5, medium, ~, ~, ~, ~, ~]
  - [5, long, ~, ~, ~, ~, ~]
notes:
  - A dash cannot hit. Group 5 reaches only 100 mm.
  - "Our reading: a gun's +1 lowers the score by 1, and an armor +1 raises it."
