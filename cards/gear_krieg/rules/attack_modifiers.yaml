game: gear_krieg
title: Attack modifiers
section: Combat
order: 1
source: Gear Krieg Wargaming Companion
columns:
  rule: {type: text, on_sheet: no}
  category: {type: text, label: For}
  condition: {type: text}
  modifier: {type: modifier, label: Mod.}
key: [rule]
rows:
  - [point_blank, Range, "Point Blank (skirmish: within 2 MU)", 1]
  - [short, Range, Short, 0]
  - [medium, Range, Medium, -1]
  - [long, Range, Long, -2]
  - [extreme, Range, Extreme, -3]
  - [artillery, Range, Artillery (indirect fire only), -4]
  - [stationary, Attacker, Stationary, 2]
  - [half, Attacker, Up to half Combat speed, 1]
  - [combat, Attacker, Combat speed, 0]
  - [top, Attacker, Top speed, -3]
  - [extra_action, Situation, "Each extra action (skirmish: one at most)", -1]
  - [infantry, Situation, "Infantry target, unless the weapon is AI or the attacker is infantry", -2]
  - [aimed, Situation, Aimed at a system, -1]
  - [wild_fire, Situation, Wild fire at a target not acquired (skirmish), -2]
  - [riding, Situation, Riding a tank, -1]
  - [encumbrance, Situation, Each encumbrance point, -1]
  - [out_of_cohesion, Situation, Out of cohesion, -1]
notes:
  - Add Fire Control and Accuracy as they now stand, and subtract all Obscurement.
