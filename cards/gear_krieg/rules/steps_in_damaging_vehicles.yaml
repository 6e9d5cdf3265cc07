game: gear_krieg
title: Damage to vehicles
section: Procedures
source: Gear Krieg Wargaming Companion
procedure: yes
columns:
  scale: {type: text, on_sheet: no}
  step: {type: text}
  rule: {type: text}
rows:
  - [~, Result, "Take the worst row whose multiple of armor the damage reaches. Assumed: lost armor comes off the Light figure, down to 1."]
  - [~, Systems, "Roll only if that row says so. Effects add up. Assumed: an aimed shot picks its system, a random weapon is hit and loses Accuracy, and a second roll keeps the +1."]
  - [~, Auxiliary, "Sensors, comms, pintle mounts, and perks that have boxes on the card. Assumed: with none, nothing happens."]
  - [~, Crew, "Assumed: losses round down. Up to 3 men have 1 action, up to 7 have 2, and up to 15 have 3. With none, the vehicle is out."]
