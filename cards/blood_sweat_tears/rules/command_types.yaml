game: blood_sweat_tears
title: Command types
section: Movement and command
order: 6
source: Blood, Sweat, and Tears
columns:
  type: {type: text}
  rifles: {type: text}
  machine_gun: {type: text, label: MG}
key: [type]
rows:
  - [A, In command at the start or the end of the move, In command at the start or the end of the move]
  - [B, "Stay in contact, but may leave a stationary MG", "May move alone, if in command at the start or the end"]
  - [C, "Stay in contact, but may leave a stationary MG", "May move alone, if in command at the end"]
  - [D, The whole unit stays in contact, The whole unit stays in contact]
notes:
  - HMG platoons and light mortars are type C.
