game: gear_krieg
title: Detection by arc
section: Detection
order: 19
source: Gear Krieg Wargaming Companion
columns:
  arc: {type: text}
  modifier: {type: modifier}
  improved_rear_defense: {type: modifier, label: With Improved Rear Defense}
rows:
  - [Front, 0, 0]
  - [Flank, -1, 0]
  - [Rear, -2, -1]
