game: gear_krieg
title: Bursts and saturation
section: Procedures
order: 2
source: Gear Krieg Wargaming Companion
procedure: yes
columns:
  scale: {type: text, on_sheet: no}
  step: {type: text}
  rule: {type: text}
rows:
  - [~, Single shot, "It spends 1 rocket, or (assumed) 1 round."]
  - [~, Burst, "Use as much of the weapon's ROF as you like. Damage is MoS × (multiplier + ROF used), or against infantry (MoS + ROF used) × multiplier."]
  - [tactical, It spends, "{play_scales.tactical.rounds_per_rof_point} rounds for each point of ROF. Rockets double: 2, 4, 8 and 16 for ROF 1 to 4."]
  - [skirmish, It spends, "{play_scales.skirmish.rounds_per_rof_point} rounds for each point of ROF. Rockets double: 2, 4, 8 and 16 for ROF 1 to 4."]
  - [~, Walking fire, "Attack up to ROF + 1 targets, with a roll for each. Each after the first takes 1 off the ROF for damage, and saves no rounds."]
  - [tactical, Saturation, "Mark 1 square MU, at Short or Medium range."]
  - [skirmish, Saturation, "Mark about 3 square MU, at Short or Medium range."]
  - [~, Its roll, "Roll once, and add half the ROF, rounded down. All who are there or enter that turn defend against that total, and take the plain multiplier × what they fail by."]
  - [~, It spends, "{combat.saturation_rounds} rounds or {combat.saturation_rockets} rockets for each point of ROF. It needs {combat.least_rounds} rounds or {combat.least_rockets} rockets to start, and works even if it runs dry."]
notes:
  - Infantry never runs out of ammunition.
