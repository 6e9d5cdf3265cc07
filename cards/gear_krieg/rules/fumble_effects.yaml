game: gear_krieg
title: Fumbles
section: Combat
order: 6
source: Gear Krieg Wargaming Companion
columns:
  situation: {type: text, label: Roll}
  effect: {type: text}
rows:
  - [Initiative, "You lose it. If both sides fumble, roll again"]
  - [Attack, A miss]
  - [Defense, "A hit, with the defense counted as 0, unless the attack was a fumble too"]
  - [Active sensors, No line of sight]
  - ["180° turn at high speed", "A crash: 1-4 Light damage, 5-6 Heavy"]
