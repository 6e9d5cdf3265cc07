game: blood_sweat_tears
title: What survives
section: Vehicles
order: 1
source: Blood, Sweat, and Tears
procedure: yes
columns:
  step: {type: text, label: Case}
  rule: {type: text}
rows:
  - [Classes, "Armored, partly armored or unarmored."]
  - [Activation, "Each tank is a unit. A road convoy with gaps of up to {distances.convoy.value} cm may activate together."]
  - [Armor, "Front is 45° either side of the heading, and Side is behind the hull's front edge. Flank is between them: the front plate, in effect 40% thicker."]
  - [Main gun, "It fires only to the Front."]
  - [Hull MG, "An HMG that needs no setting up. It fires only to the Front."]
  - [Pintle MG, "The same, but all round, and only when Unbuttoned, which exposes the crew."]
  - [Lost, "The vehicle lists, and the rules of movement, gunnery and penetration."]
