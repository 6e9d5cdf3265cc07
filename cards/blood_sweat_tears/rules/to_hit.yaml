game: blood_sweat_tears
title: Rolling for fire markers
section: Fire
order: 1
source: Blood, Sweat, and Tears
columns:
  rule: {type: text, on_sheet: no}
  situation: {type: text, label: The marked base is}
  d6_needed: {type: integer, label: d6, min: 1, max: 7}
  is_action: {type: flag, on_sheet: no}
key: [rule]
rows:
  - [moving, "Moving, or firing and moving", 4, yes]
  - [firing, "Firing, or calling a mortar", 5, yes]
  - [recovering, Recovering, 5, yes]
  - [hunkering, Hunkering down, 6, yes]
  - [close_combat, In close combat, 3, yes]
  - [open_short, "In the open at short range: roll when the firer has finished", 5, no]
  - [opportunity, "Moving in the open under opportunity fire, at short range or with no cover within 5 cm: roll at once", 4, no]
  - [contacted, "Contacted after it has acted: roll at once", 5, no]
notes:
  - Roll a die for each marker when the base declares its action.
