game: gear_krieg
title: Quality of reinforcements
section: Campaigns
source: Gear Krieg Wargaming Companion
on_sheet: no
columns:
  die_min: {type: integer, min: 0}
  die_max: {type: integer, label: d6, min: 0}
  quality: {type: text, choices: [rookie, qualified, veteran, elite, legendary]}
band: {from: die_min, to: die_max, die: 6}
rows:
  - [1, 2, rookie]
  - [3, 5, qualified]
  - [6, 6, veteran]
