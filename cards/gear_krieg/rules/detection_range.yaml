game: gear_krieg
title: Detection by range
section: Detection
order: 18
source: Gear Krieg Wargaming Companion
columns:
  band: {type: text}
  max_target_sizes: {type: number, label: Up to target Size ×, min: 0}
  modifier: {type: modifier}
band: {to: max_target_sizes}
rows:
  - [Point Blank, 0, 1]
  - [Short, 1, 0]
  - [Medium, 2, -1]
  - [Long, 4, -2]
  - [Extreme, 8, -3]
  - [Infinite, ~, -4]
notes:
  - A walker on its legs counts twice its Size. Above Size 15, add 1 for each 15.
