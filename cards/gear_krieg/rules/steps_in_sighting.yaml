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
  - [tactical, Obscurement, "Add up the terrain's figure for each whole MU between you."]
  - [skirmish, Obscurement, "Count it for the terrain between you, by the table below."]
  - [~, Concealment, "That Obscurement. The Companion's advanced rule adds the figure for the distance that the target moved."]
  - [~, Detection, "The figure below, plus those for range (in MU, against the target's Size) and for your arc that the target is in, plus its Large Sensor Profile."]
