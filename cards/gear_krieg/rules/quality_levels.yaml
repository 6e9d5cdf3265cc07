title: Quality
section: Units
order: 21
source: Gear Krieg Wargaming Companion
columns:
  quality: {type: text}
  skill: {type: integer}
  skill_assumed: {type: flag, label: Assumed}
  encumbrance_relief: {type: integer, label: Encumbrance ignored}
rows:
  - [rookie, 1, no, 0]
  - [qualified, 2, no, 0]
  - [veteran, 3, no, 1]
  - [elite, 4, no, 2]
  - [legendary, 5, yes, 2]
