game: krieg_ist_mist
title: Modifiers
section: Fire
order: 7
source: Krieg Ist Mist
columns:
  rule: {type: text, on_sheet: no}
  condition: {type: text}
  value: {type: modifier}
  applies_to: {type: text, label: To the}
  dice: {type: integer, min: 1, max: 10}
  in_chart: {type: flag, label: Capped}
  for_fire: {type: flag, label: In odds, on_sheet: no}
key: [rule]
rows:
  - [cover, Cover, 1, score, ~, yes, yes]
  - [dug_in, Dug in, 1, score, ~, yes, yes]
  - [indirect, Indirect fire, -1, roll, ~, yes, yes]
  - [assault_defender, Defender assault bonus, 1, score, ~, yes, no]
  - [prone, Infantry prone, 1, score, ~, yes, yes]
  - [flank, Flank or rear, -2, score, ~, yes, yes]
  - [fixed_88, "88mm in fixed position", ~, roll, 2, yes, yes]
  - [fixed_gun, Other ATG in fixed position, 1, roll, ~, yes, yes]
  - [infantry_moved, "Move and fire, infantry", -1, roll, ~, yes, yes]
  - [armor_moved, "Move and fire, armour", -2, roll, ~, yes, yes]
  - [armored_infantry, Tank or ATG firing at armoured infantry, 1, roll, ~, no, yes]
  - [bombardment, Area bombardment, -2, roll, ~, no, yes]
  - [speculative, Speculative fire, -2, roll, ~, no, yes]
  - [night, Night fire, -1, roll, ~, no, yes]
  - [ground_attack, Ground attack on infantry, 1, roll, ~, no, yes]
  - [assault_hit, "Close assault, infantry already hit", -1, roll, ~, no, no]
  - [assault_guns, "Close assault, defending artillery or towed ATG", -1, roll, ~, no, no]
notes:
  - The capped ones add up to no more than 2, either way. Flank or rear is for armored vehicles only.
  - The chart often does not say whether a figure changes the roll or the score needed. That column is our reading.
  - A gun is in a fixed position if it has not moved since the start, or since a night turn.
