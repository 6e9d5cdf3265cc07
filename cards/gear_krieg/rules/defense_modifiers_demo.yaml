game: gear_krieg
title: Defense modifiers
section: Combat
order: 2
source: Gear Krieg demo rules
alternative: {name: demo, replaces: defense_modifiers}
columns:
  rule: {type: text, on_sheet: no}
  category: {type: text, label: For}
  condition: {type: text}
  modifier: {type: modifier, label: Mod.}
key: [rule]
rows:
  - [front, Arc, Front, 0]
  - [flank, Arc, Rear Flank, -1]
  - [rear, Arc, Rear, -2]
  - [command_point, Situation, "A Command Point, for one roll", 2]
  - [defensive_maneuvers, Situation, "Defensive maneuvers: all round, no actions, not at Top speed", 3]
notes:
  - Add Maneuver as it now stands, and the modifier for the distance moved.
