# How much of a playtest's table each terrain covers. The rest is Clear. The book gives some of
# these shares, in the notes to `scenario_terrain`, and the others are assumed. Water lies along one side.
game: gear_krieg
title: Terrain of a playtest
section: Scenarios
source: Our reading of the scenario generator
on_sheet: no
columns:
  battlefield: {type: text}
  terrain: {type: text}
  share: {type: number, min: 0, max: 1}
key: [battlefield, terrain]
rows:
  - [Rural, Woods, 0.12]
  - [Rural, Urban, 0.03]
  - [Rural, Rough/Rubble, 0.08]
  - [Open, Clear, 0]
  - [Broken Ground, Rough/Rubble, 0.5]
  - [Broken Ground, Woods, 0.05]
  - [Mountains, Rough/Rubble, 0.75]
  - [Mountains, Woods, 0.1]
  - [Woodland, Woods, 0.5]
  - [Urban, Urban, 0.35]
  - [Urban, Dense Urban, 0.15]
  - [Desert, Sand/Dust, 0.25]
  - [Desert, Rough/Rubble, 0.1]
  - [Coastal, Water (Low), 0.3]
  - [Coastal, Sand/Dust, 0.1]
  - [Coastal, Woods, 0.05]
  - [Jungle, Jungle, 0.5]
  - [Swamp, Swamp, 0.5]
