game: krieg_ist_mist
title: Ranges
section: Fire
order: 3
source: Krieg Ist Mist
columns:
  rule: {type: text, on_sheet: no}
  weapon: {type: text}
  fire: {type: text}
  range_mm: {type: integer, label: mm, min: 0}
key: [rule, fire]
rows:
  - [infantry, Infantry, direct, 150]
  - [infantry_at, Infantry AT Weapons, direct, 100]
  - [armor, Armour and Armoured Cars (20mm+), direct, 450]
  - [artillery, Artillery, direct, 450]
  - [artillery, Artillery, indirect, 800]
  - [at_gun, AT Guns, direct, 450]
  - [off_table, Off Table Artillery / Naval Guns, indirect, 1000]
  - [anti_aircraft, Anti-aircraft, direct, 200]
notes:
  - The text limits all direct fire to 300 mm. We follow the chart.
