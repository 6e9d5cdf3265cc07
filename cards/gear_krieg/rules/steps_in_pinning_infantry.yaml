game: gear_krieg
title: Pinning
section: Procedures
order: 3
source: Gear Krieg Wargaming Companion; Gear Krieg demo rules
procedure: yes
columns:
  scale: {type: text, on_sheet: no}
  step: {type: text}
  rule: {type: text}
rows:
  - [~, Take counters, "Infantry takes 1 Pinned counter from an attack that ties, and 2 from one that wounds. Infantry under an artillery strike is Pinned too."]
  - [~, Effect, "A Pinned squad cannot move. Each counter is {combat.pinned} on its attacks."]
  - [~, Recover, "Spend an action, and test Skill against {playtest.recovery}. A pass removes one counter."]
  - [~, Never Pinned, "Zombies, and a unit with an Unpinnable hero."]
  - [~, Towed guns, "Assumed: the crew of a gun with no armor is shot at as a squad of {combat.gun_crew}."]
