game: krieg_ist_mist
title: Anti-aircraft fire
section: Artillery and air
order: 3
source: Krieg Ist Mist
columns:
  d20_min: {type: integer, min: 0}
  d20_max: {type: integer, label: d20, min: 0}
  result: {type: text}
  effect: {type: text}
band: {from: d20_min, to: d20_max, die: 20}
rows:
  - [1, 15, No effect, The mission goes ahead]
  - [16, 18, Driven off, "It stays away until its next mission, or the next day"]
  - [19, 20, Destroyed, The squadron is lost]
notes:
  - It needs a fire or Opportunity Fire card, unless the stand is being attacked.
  - A unit rolls two dice, and a lone stand one. The rules do not say how two combine.
