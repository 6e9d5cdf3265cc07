game: krieg_ist_mist
title: Blundering into the enemy at night
section: Sight and night
order: 3
source: Krieg Ist Mist
columns:
  enemy: {type: text}
  infantry: {type: text}
  vehicle: {type: text}
rows:
  - [Stationary, "Takes a hit, retires 200", "Risks a snap shot, retires 300"]
  - [Moving, "Fires once, retires 100", "Fires once, retires 150"]
notes:
  - If the enemy is moving, both sides act.
