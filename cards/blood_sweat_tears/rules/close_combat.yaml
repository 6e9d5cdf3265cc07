game: blood_sweat_tears
title: Close combat
section: Fire
order: 3
source: Blood, Sweat, and Tears
columns:
  rule: {type: text, on_sheet: no}
  base: {type: text}
  markers: {type: integer, min: 0, max: 30}
key: [rule]
rows:
  - [crew, A weapon crew, 2]
  - [suppressed, Any suppressed base, 1]
  - [killed, Fewer with a kill marker, 1]
notes:
  - Other bases place their weapon's figure. A leader counts as an SMG.
