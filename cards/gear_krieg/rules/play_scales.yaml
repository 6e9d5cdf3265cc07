game: gear_krieg
title: Scales of play
section: Scales
order: 24
source: Gear Krieg Wargaming Companion; Gear Krieg demo rules
columns:
  scale: {type: text}
  metres_per_mu: {type: number, label: m per MU, min: 0}
  seconds_per_turn: {type: integer, label: s per turn, min: 0}
  kph_per_mp: {type: number, label: kph per MP, min: 1, max: 100}
  range_multiplier: {type: integer, label: Range ×, min: 1, max: 100}
  area_effect_multiplier: {type: integer, label: Area ×, min: 1, max: 100}
  reload_time_multiplier: {type: integer, label: Reload ×, min: 1, max: 100}
  rounds_per_rof_point: {type: integer, label: Rounds per ROF, min: 0}
key: [scale]
rows:
  - [tactical, 50, 30, 6, 1, 1, 1, 10]
  - [skirmish, 10, 6, 6, 5, 5, 5, 5]
notes:
  - At skirmish scale, AE0 has a radius of 2 MU.
