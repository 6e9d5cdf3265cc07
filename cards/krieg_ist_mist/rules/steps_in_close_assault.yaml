game: krieg_ist_mist
title: Close assault
section: The turn
order: 3
source: Krieg Ist Mist
procedure: yes
columns:
  step: {type: text}
  rule: {type: text}
rows:
  - [Stands, "At most four attack one: front, rear and two overlaps. Prone defenders die with no roll, as do artillery and towed guns assaulted from behind."]
  - [1. Fire, "A defender with a fire card shoots the front stand. Unassaulted friends within 100 may join in. If that stand dies with none behind it, the attack falls back 50."]
  - [2. Roll, "Every stand rolls once: d10 against infantry, d20 against armor. Infantry already hit is {modifiers.assault_hit.value}, and defending artillery and towed guns are {modifiers.assault_guns.value}. Moving costs nothing. Assumed: rolls are simultaneous and at short range, and the defender's {modifiers.assault_defender.value} raises the attacker's score."]
  - [3. Again, "If the defender survives, the attacker withdraws or repeats step 2."]
