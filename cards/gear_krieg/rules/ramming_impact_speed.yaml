game: gear_krieg
title: "Ramming: impact speed"
section: Movement
order: 15
source: Gear Krieg Wargaming Companion
columns:
  direction: {type: text}
  impact_speed: {type: text}
rows:
  - [Head on, Both speeds added]
  - [Side, "Half of both speeds added, rounded up"]
  - [Rear, The attacker's speed less the defender's]
