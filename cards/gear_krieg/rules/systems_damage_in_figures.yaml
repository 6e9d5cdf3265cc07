# What the words of the damage tables do to a vehicle, for `odds --turns` and `balance`. The target
# does not fire back there, so a penalty to its weapons changes nothing.
game: gear_krieg
title: Damage effects in figures
section: Damage
source: Our reading of the damage tables
on_sheet: no
columns:
  effect: {type: text}
  does: {type: text}
  amount: {type: number, min: 0, max: 100}
  roll: {type: text}
key: [effect, does]
rows:
  - [Roll for systems damage, roll, 1, systems]
  - [Destroyed, out, ~, ~]
  - [Take a counter. Two make a Heavy, counters, 1, ~]
  - ["Halve MP and weapon damage, rounding up. Two make an Overkill", counters, 2, ~]
  - [Subtable A, roll, 1, A]
  - ["Subtable A, +1", roll, 1, A]
  - [Subtable B, roll, 1, B]
  - ["Subtable B, +1", roll, 1, B]
  - [Roll twice, roll, 2, systems]
  - [Roll twice on this subtable, roll, 2, same]
  - ["Ammunition and fuel are hit: roll on the next table", roll, 1, ammunition]
  - ["Stunned: 1 action fewer for 1 turn", nothing, ~, ~]
  - ["10% lost, at least 1 man", lose_crew, 0.1, ~]
  - ["75% of the crew lost, at least 1 man", lose_crew, 0.75, ~]
  - ["-1 MP", lose_mp, 1, ~]
  - [Half MP (round down), keep_mp, 0.5, ~]
  - ["Half MP (round down), -2 Maneuver", keep_mp, 0.5, ~]
  - ["Half MP (round down), -2 Maneuver", lose_maneuver, 2, ~]
  - [Cannot move, keep_mp, 0, ~]
  - ["-1 Maneuver", lose_maneuver, 1, ~]
  - ["-2 Maneuver", lose_maneuver, 2, ~]
  - ["1d6 systems at -1", nothing, ~, ~]
  - ["1d6 systems destroyed", lose_auxiliaries, 6, ~]
  - ["-1 to one weapon", nothing, ~, ~]
  - ["-2 to one weapon", nothing, ~, ~]
  - ["-1 to all weapons", nothing, ~, ~]
  - ["Fire Control is destroyed: -5 to attacks", nothing, ~, ~]
  - [One weapon is destroyed, lose_weapons, 1, ~]
  - ["The vehicle is destroyed, and its crew survives", out, ~, ~]
  - ["Ruptured: it can neither move nor fire", out, ~, ~]
  - ["It explodes, and its crew dies", out, ~, ~]
