game: gear_krieg
title: Quality
section: Units
order: 21
source: Gear Krieg Wargaming Companion
columns:
  quality: {type: text}
  skill: {type: integer, min: 1, max: 10}
  skill_assumed: {type: flag, label: Assumed}
  encumbrance_relief: {type: integer, label: Encumbrance ignored, min: 0, max: 20}
key: [quality]
rows:
  - [rookie, 1, no, 0]
  - [qualified, 2, no, 0]
  - [veteran, 3, no, 1]
  - [elite, 4, no, 2]
  - [legendary, 5, yes, 2]
