game: blood_sweat_tears
title: Light mortar
section: Support weapons
order: 8
source: Blood, Sweat, and Tears
columns:
  rule: {type: text, on_sheet: no}
  figure: {type: text}
  value: {type: integer, min: 0, max: 100}
  unit: {type: text}
key: [rule]
rows:
  - [least_range, Shortest range, 10, cm]
  - [most_range, Longest range, 100, cm]
  - [leader, Furthest from the platoon leader who calls it, 30, cm]
  - [rounds, Each activation, 1, bombs]
  - [seen, Deviation if the target is seen, 1, d6 cm]
  - [unseen, Deviation if it is not, 2, d6 cm]
  - [under, "HE, on a base under the template", 6, fire markers]
  - [near, "HE, on a base within a base's width of it", 4, fire markers]
  - [hunker, A base with fire orders may hunker down from, 4, fire markers]
notes:
  - The template is the size of a base. It fires HE or smoke; flares have no rules.
