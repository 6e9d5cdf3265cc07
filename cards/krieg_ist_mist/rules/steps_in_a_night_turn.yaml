game: krieg_ist_mist
title: Night
section: Sight and night
order: 2
source: Krieg Ist Mist
procedure: yes
columns:
  step: {type: text}
  rule: {type: text}
rows:
  - [Move, "400, or 50 and dig in. An HQ may move 600, if its command stays put."]
  - [Fire, "All fire counts as indirect: {modifiers.night.value}, once."]
