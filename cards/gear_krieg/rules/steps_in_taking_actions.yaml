game: gear_krieg
title: Actions
section: Procedures
order: 1
source: Gear Krieg Wargaming Companion
procedure: yes
columns:
  scale: {type: text, on_sheet: no}
  step: {type: text}
  rule: {type: text}
rows:
  - [~, How many, "A squad has 1 action. A vehicle's are on its card, by an assumed formula from its crew."]
  - [tactical, Extra actions, "Declare them as the turn starts. Each is {attack_modifiers.extra_action.modifier} on all the unit's attacks that turn, even if it goes unused."]
  - [skirmish, Extra action, "One at most, declared as the turn starts. It is {attack_modifiers.extra_action.modifier} on every roll that turn, even if it goes unused."]
  - [~, Attack, "An action fires one weapon or one linked set, or makes one physical attack. A squad fires every type of weapon that it has, each at one target."]
  - [skirmish, Also an action, "Acquiring a target, reloading a main gun after every shot, changing weapon, changing speed band, or turning more than 45°."]
  - [skirmish, Not acquired, "Fire is at {attack_modifiers.wild_fire.modifier}, and three such shots acquire the target. Assumed: so does a whole turn in sight of it, within its Size in MU (twice that for walkers)."]
  - [~, Set up, "A Heavy weapon takes infantry 1 action. A Stabilizer Mount takes 1, and again after every move."]
  - [~, Prime a charge, "{combat.priming} actions for engineers, and {combat.priming_untrained} for others."]
