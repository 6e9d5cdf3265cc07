game: gear_krieg
title: Mission
section: Scenarios
order: 32
source: Gear Krieg Wargaming Companion
columns:
  die: {type: integer, label: d6, min: 0}
  type: {type: text}
  objective: {type: text}
  time_limit: {type: text}
band: {from: die, to: die, die: 6}
rows:
  - [1, Capture, All Forces, None]
  - [2, Defend, Communications, None]
  - [3, Destroy, Rearguard, Random]
  - [4, Destroy, Object, Random Increasing]
  - [5, Disable, Terrain, Until Objective Reached]
  - [6, Provide, Vehicle, Until Objective Reached]
notes:
  - Roll once for each column.
  - Random lasts 5 + 1d6 turns. Until Objective Reached ends one turn after it.
  - "Random Increasing: after turn 5, roll to beat 1, then 2, and so on. After a failure, play one last turn."
