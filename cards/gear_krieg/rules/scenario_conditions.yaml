game: gear_krieg
title: Conditions
section: Scenarios
order: 31
source: Gear Krieg Wargaming Companion
columns:
  theater: {type: text}
  die: {type: integer, label: d6, min: 0}
  condition: {type: text}
band: {from: die, to: die, per: [theater], die: 6}
rows:
  - [European, 1, Daylight]
  - [European, 2, Daylight]
  - [European, 3, Dawn/Dusk]
  - [European, 4, Night]
  - [European, 5, Rain]
  - [European, 6, Winds]
  - [North African, 1, Daylight]
  - [North African, 2, Daylight]
  - [North African, 3, Dawn/Dusk]
  - [North African, 4, Night]
  - [North African, 5, Sandstorm]
  - [North African, 6, Winds]
  - [Far Eastern, 1, Daylight]
  - [Far Eastern, 2, Daylight]
  - [Far Eastern, 3, Dawn/Dusk]
  - [Far Eastern, 4, Night]
  - [Far Eastern, 5, Fog]
  - [Far Eastern, 6, Heavy Rain]
notes:
  - "Dawn/Dusk: Detection -1, but no lower than at night. Night: visual Detection 2. Winds: no air support."
  - "+1 Obscurement for each full 20 MU of Rain, 10 MU of Heavy Rain, or (for detection only) 3 MU of Fog."
  - The Companion has no rules for a Sandstorm.
