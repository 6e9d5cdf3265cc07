game: blood_sweat_tears
title: Smoke
section: Support weapons
order: 10
source: Blood, Sweat, and Tears
columns:
  wind: {type: text}
  first_joker: {type: text}
  second_joker: {type: text}
  third_joker: {type: text}
rows:
  - [Still, ~, ~, ~]
  - [Light, Add a base downwind, ~, ~]
  - [Medium, Add a base downwind, Remove the first base, Remove the second]
  - [Strong, Add a base downwind, Remove both, ~]
notes:
  - Smoke starts as one base, and stays until it is removed. The usual wind is Medium.
