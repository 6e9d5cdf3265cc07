game: blood_sweat_tears
title: Flame-thrower
section: Support weapons
order: 11
source: Blood, Sweat, and Tears
columns:
  rule: {type: text, on_sheet: no}
  figure: {type: text}
  value: {type: integer, min: 0, max: 100}
  unit: {type: text}
key: [rule]
rows:
  - [width, Width of the template, 3, cm]
  - [length, Length of the template, 9, cm]
  - [under, On every base that it touches, 4, fire markers]
  - [move, "Move, if it fires", 6, cm]
  - [extra_dice, Extra dice for markers on itself, 1, d6]
  - [kills, Kills that remove it, 1, kill markers]
