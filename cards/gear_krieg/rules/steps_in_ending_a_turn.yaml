game: gear_krieg
title: End of the turn
section: Procedures
source: Gear Krieg Wargaming Companion; Gear Krieg demo rules
procedure: yes
columns:
  scale: {type: text, on_sheet: no}
  step: {type: text}
  rule: {type: text}
rows:
  - [~, Strikes, "Artillery and air strikes that are due now land. Calling artillery is on a later page."]
  - [~, Clear up, "Unspent actions and Command Points are lost. Saturation, extra actions and defensive maneuvers end."]
