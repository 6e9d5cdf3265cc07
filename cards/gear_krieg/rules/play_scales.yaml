title: Scales of play
section: Scales
order: 24
source: Gear Krieg Wargaming Companion; Gear Krieg demo rules
columns:
  scale: {type: text}
  metres_per_mu: {type: number, label: m per MU}
  seconds_per_turn: {type: integer, label: s per turn}
  kph_per_mp: {type: number, label: kph per MP}
  range_multiplier: {type: integer, label: Range ×}
  area_effect_multiplier: {type: integer, label: Area ×}
  reload_time_multiplier: {type: integer, label: Reload ×}
  rounds_per_rof_point: {type: integer, label: Rounds per ROF}
rows:
  - [tactical, 50, 30, 6, 1, 1, 1, 10]
  - [skirmish, 10, 6, 6, 5, 5, 5, 5]
notes:
  - At skirmish scale, AE0 has a radius of 2 MU.
