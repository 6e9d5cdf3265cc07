game: gear_krieg
title: Experience
section: Campaigns
order: 37
source: Gear Krieg Wargaming Companion
columns:
  quality: {type: text}
  min_scenarios: {type: integer, label: Scenarios needed, min: 0}
  threshold: {type: integer, label: Roll to beat, min: 0}
rows:
  - [rookie, 1, 1]
  - [qualified, 2, 4]
  - [veteran, 3, 9]
  - [elite, 4, 16]
notes:
  - Each scenario past those needed lowers the threshold by 1.
  - The Rookie threshold is inferred from the rule that a threshold is Skill squared.
