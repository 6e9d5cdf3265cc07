game: gear_krieg
title: Movement
section: Procedures
source: Gear Krieg Wargaming Companion; Gear Krieg demo rules
procedure: yes
columns:
  scale: {type: text, on_sheet: no}
  step: {type: text}
  rule: {type: text}
rows:
  - [~, Combat speed, "A card's 3/5 is Combat and Top speed, in movement points (MP). Pay the terrain's cost for each measurement unit (MU). At half Combat speed or less a unit may reverse. Its whole move sets its modifiers, whenever it fires."]
  - [~, Top speed, "After spending all its Combat MP, a vehicle may declare Top speed, which counts at once for attack and defense. Each later turn it must spend more than its Combat MP, until it declares a return after a move."]
  - [tactical, Turning, "Up to 60° is free, and more costs 1 MP. It must move 1 MU before turning again. In the demo rules, it turns 120° at most at Top speed."]
  - [skirmish, Turning, "More than 45° takes an action. Assumed, as at tactical scale: more than 60° costs 1 MP, and it must move 1 MU before turning again."]
  - [~, Walkers, "One may change mode once a turn, at Combat speed. It has the MP of the mode that it began in."]
  - [~, Roads, "A Ground vehicle gains half its current speed in MP, rounded down."]
  - [~, Dangerous terrain, "On entering it or starting in it, make a Driving roll (assumed: the crew's Skill) against its MP cost. A failure stops the vehicle for the turn."]
  - [~, Infantry, "It has {squads.movement} MP on foot, no Top speed and no facing. It can always move 1 MU, unless it is Pinned."]
