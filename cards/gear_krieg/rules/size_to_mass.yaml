game: gear_krieg
title: Size by mass
section: Units
order: 23
source: Gear Krieg Wargaming Companion
columns:
  size: {type: integer, min: 0}
  min_tonnes: {type: number, label: From (t), min: 0}
  max_tonnes: {type: number, label: Up to (t), min: 0}
band: {to: max_tonnes}
rows:
  - [1, 0, 0.08]
  - [2, 0.09, 0.3]
  - [3, 0.4, 1.1]
  - [4, 1.2, 2.4]
  - [5, 2.5, 4.4]
  - [6, 4.5, 7.3]
  - [7, 7.4, 10]
  - [8, 11, 16]
  - [9, 17, 22]
  - [10, 23, 30]
notes:
  - A mass that falls between two rows takes the larger Size.
