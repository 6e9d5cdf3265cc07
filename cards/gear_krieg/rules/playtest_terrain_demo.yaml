# The same for the demo rules, which have fewer sorts of terrain.
game: gear_krieg
title: Terrain of a playtest
section: Scenarios
source: Our reading of the scenario generator
alternative: {name: demo, replaces: playtest_terrain}
on_sheet: no
columns:
  battlefield: {type: text}
  terrain: {type: text}
  share: {type: number, min: 0, max: 1}
key: [battlefield, terrain]
rows:
  - [Rural, Woodland, 0.12]
  - [Rural, Rough, 0.08]
  - [Open, Clear, 0]
  - [Broken Ground, Rough, 0.5]
  - [Mountains, Rough, 0.75]
  - [Woodland, Woodland, 0.5]
