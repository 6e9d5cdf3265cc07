game: gear_krieg
title: Battlefield
section: Scenarios
order: 30
source: Gear Krieg Wargaming Companion
columns:
  theater: {type: text}
  die: {type: integer, label: d6, min: 0}
  terrain: {type: text}
band: {from: die, to: die, per: [theater], die: 6}
rows:
  - [European, 1, Broken Ground]
  - [European, 2, Mountains]
  - [European, 3, Woodland]
  - [European, 4, Rural]
  - [European, 5, Rural]
  - [European, 6, Urban]
  - [North African, 1, Desert]
  - [North African, 2, Desert]
  - [North African, 3, Broken Ground]
  - [North African, 4, Mountains]
  - [North African, 5, Coastal]
  - [North African, 6, Urban]
  - [Far Eastern, 1, Broken Ground]
  - [Far Eastern, 2, Mountains]
  - [Far Eastern, 3, Woodland]
  - [Far Eastern, 4, Jungle]
  - [Far Eastern, 5, Swamp]
  - [Far Eastern, 6, Urban]
notes:
  - At least half the table is rocky hills (Broken Ground), Woodland, Urban or Dense Urban (Urban), or Clear or Sand (Desert).
  - "Mountains: 75% Rough, or 3 levels of elevation. Coastal: one body of Water over 30%. Swamp: half Swamp, or 75% Water."
