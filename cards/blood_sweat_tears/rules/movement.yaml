game: blood_sweat_tears
title: Movement
section: Movement and command
order: 5
source: Blood, Sweat, and Tears
columns:
  rule: {type: text, on_sheet: no}
  case: {type: text}
  kind: {type: text}
  cm: {type: integer, label: cm, min: 0}
key: [rule]
rows:
  - [move, Move only, maximum, 15]
  - [fire_and_move, Fire and move, maximum, 10]
  - [flamethrower, Flame-thrower fire and move, maximum, 6]
  - [retire, Retiring from close combat, maximum, 6]
  - [high_linear, Crossing high linear terrain, deduction, 5]
  - [cover, Entering or passing through cover, deduction, 5]
notes:
  - "1 cm is 5 m. A base that fires and moves fires first, with its long-range dice, up to 15 cm and within 45° of its heading."
  - A base that retires must end about 3 cm away, and takes a fire marker.
