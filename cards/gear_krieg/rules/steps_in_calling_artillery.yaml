game: gear_krieg
title: Calling artillery
section: Procedures
order: 4
source: Gear Krieg Wargaming Companion
procedure: yes
columns:
  scale: {type: text, on_sheet: no}
  step: {type: text}
  rule: {type: text}
rows:
  - [~, 1. Call, "It takes an action, a radio and sight of the spot. Roll Leadership + the radio's rating. Assumed: Leadership is Skill, and a tie fails."]
  - [~, Threshold, "{combat.call}, less 1 for each tactical turn that the caller has stood still, down to {combat.call_after_waiting}. It is always 8 for all but the observer, the commander and his deputy. Trying again next turn is +1."]
  - [tactical, Fumble, "The aim point moves 2 × d6 MU."]
  - [skirmish, Fumble, "The aim point moves 10 × d6 MU."]
  - [~, 2. Wait, "The shells land at the end of the next turn, plus the artillery response time."]
  - [~, 3. Aim, "Roll Skill + Accuracy + the range modifier, for {combat.artillery_aim} or more. Standing still adds nothing. Each ranging shot already fired at the spot adds 1: those cost nothing, and do no harm."]
  - [~, 4. Deviate, "A failed aim lands as many MU away as it failed by, in one of six directions (assumed: 60° apart). A fumble goes toward the nearest friend."]
  - [~, 5. Damage, "After a failed aim, all in the area take the multiplier × 1. Assumed: after a good one, each unit defends against the total, from the battery's table edge, and takes the multiplier × what it fails by, at least × 1. Assumed: a battery is AI."]
  - [tactical, Area, "Its radius is the AE, in MU."]
  - [skirmish, Area, "Its radius is {play_scales.skirmish.area_effect_multiplier} × the tactical AE, or {skirmish.ae0_radius} MU for AE0. Damage is full within 2 × the tactical AE (for AE0, on what is struck), and half beyond."]
  - [~, Open sheaf, "+1 AE, for half the multiplier, rounded down."]
  - [~, On the table, "An IF weapon reaches twice its Extreme range at {attack_modifiers.artillery.modifier}. It aims at a spot there, with no call, from step 3. Assumed: nearer, it fires directly."]
