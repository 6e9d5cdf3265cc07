# What the words of the damage tables do to a vehicle's own fire, for `playtest` and the tracker.
game: gear_krieg
title: Damage effects on a vehicle's own fire
section: Damage
source: Our reading of the damage tables
on_sheet: no
columns:
  effect: {type: text}
  does: {type: text, choices: [stun, one_weapon, all_weapons, fire_control, auxiliaries]}
  amount: {type: integer, min: -20, max: 20}
key: [effect]
rows:
  - ["Stunned: 1 action fewer for 1 turn", stun, 1]
  - ["-1 to one weapon", one_weapon, -1]
  - ["-2 to one weapon", one_weapon, -2]
  - ["-1 to all weapons", all_weapons, -1]
  - ["1d6 systems at -1", auxiliaries, -1]
  - ["Fire Control is destroyed: -5 to attacks", fire_control, -5]
