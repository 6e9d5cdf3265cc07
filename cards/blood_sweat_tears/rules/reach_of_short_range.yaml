game: blood_sweat_tears
title: Range
section: Fire
order: 3
source: Blood, Sweat, and Tears
columns:
  rule: {type: text, on_sheet: no}
  band: {type: text}
  cm: {type: integer, label: Up to (cm), min: 0, max: 1000}
key: [rule]
rows:
  - [short, Short range, 30]
notes:
  - Long range runs from there to the weapon's own range.
