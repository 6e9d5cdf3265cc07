game: gear_krieg
title: Command Points and defensive maneuvers
section: Procedures
source: Gear Krieg Wargaming Companion; Gear Krieg demo rules
procedure: yes
columns:
  scale: {type: text, on_sheet: no}
  step: {type: text}
  rule: {type: text}
rows:
  - [~, A Command Point, "It buys one of: an action with no penalty; {defense_modifiers.command_point.modifier} to one defense roll; activating a unit out of turn; turning a unit up to 180°. The demo rules allow each unit one a turn."]
  - [~, Defensive maneuvers, "{defense_modifiers.defensive_maneuvers.modifier} to all the unit's defense rolls this turn. It takes no action, and cannot be at Top speed."]
