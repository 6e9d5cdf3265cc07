game: gear_krieg
title: Sight
section: Procedures
source: Gear Krieg Wargaming Companion; Gear Krieg demo rules
procedure: yes
columns:
  scale: {type: text, on_sheet: no}
  step: {type: text}
  rule: {type: text}
rows:
  - [~, Seen, "A target can be attacked if its Concealment is no more than your Detection."]
  - [~, Concealment, "The Obscurement of each whole MU between you. The Companion's advanced rule adds the figure for the distance that the target moved."]
  - [~, Detection, "The figure below, plus those for range (in MU, against the target's Size) and for your arc that the target is in, plus its Large Sensor Profile."]
