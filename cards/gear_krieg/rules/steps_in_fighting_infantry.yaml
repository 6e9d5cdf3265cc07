game: gear_krieg
title: Infantry
section: Procedures
source: Gear Krieg Wargaming Companion
procedure: yes
columns:
  scale: {type: text, on_sheet: no}
  step: {type: text}
  rule: {type: text}
rows:
  - [~, Its fire, "Add the massed fire bonus to each weapon's ROF."]
  - [~, Its defense, "No modifier for moving or for arc."]
  - [~, Wounds, "Damage is (MoS + ROF) × multiplier. Assumed: ROF counts only after a hit. Roll for the first man, fill his Stamina, and carry the rest along the squad. A man fights on until he is full."]
  - [~, Counting, "Assumed: down is toward higher numbers, a start past the last man is the last man, and the count wraps."]
  - [~, AI with AE, "Every man in the area takes the whole damage."]
