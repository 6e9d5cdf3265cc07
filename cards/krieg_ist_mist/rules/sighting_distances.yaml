game: krieg_ist_mist
title: Sight
section: Sight and night
order: 1
source: Krieg Ist Mist
columns:
  rule: {type: text, on_sheet: no}
  target: {type: text}
  mm: {type: integer, label: Seen at (mm), min: 1}
key: [rule]
rows:
  - [open, In the open, 600]
  - [concealed, "Concealed, dug in or hull down", 100]
  - [entrenchments, Entrenchments, 800]
  - [night_open, "At night, in the open", 100]
  - [night_cover, "At night, otherwise (assumed: in cover)", 50]
notes:
  - A hidden stand that takes a snap shot is revealed only if it misses. Recon stands never fire, and retire a full move if missed.
