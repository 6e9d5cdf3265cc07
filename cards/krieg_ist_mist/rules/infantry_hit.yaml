game: krieg_ist_mist
title: d10 to hit other targets
section: Fire
order: 6
source: Krieg Ist Mist
columns:
  target: {type: text}
  d10_needed: {type: integer, label: d10, min: 1, max: 11}
  hits_to_destroy: {type: integer, min: 1, max: 20}
key: [target]
rows:
  - [infantry, 6, 2]
  - [armored_infantry, 7, 2]
  - [specialist, 7, 2]
  - [artillery, 7, 1]
  - [open_spg, 10, 1]
  - [soft_skin, 5, 1]
  - [armor, ~, 1]
  - [recon, 8, 1]
notes:
  - Armor is always shot at on the d20 chart, and uses that chart against soft skins too.
