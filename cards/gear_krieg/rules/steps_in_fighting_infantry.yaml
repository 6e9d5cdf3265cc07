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
  - [~, Its fire, "The card's ROF already has the massed fire bonus, which falls as men are lost."]
  - [~, Its defense, "No modifier for moving or for arc."]
  - [~, Wounds, "Damage is (MoS + ROF) × multiplier. Assumed: ROF counts only after a hit. Roll for the first man, fill his Stamina, and carry the rest along the squad. A man fights on until he is full."]
  - [~, Counting, "Assumed: down is toward higher numbers, a start past the last man is the last man, and the count wraps."]
  - [~, AI with AE, "A weapon that is both Anti-Infantry and Area Effect gives every man in the area the whole damage."]
