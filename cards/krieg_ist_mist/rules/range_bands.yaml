game: krieg_ist_mist
title: Range bands
section: Fire
order: 4
source: Krieg Ist Mist
columns:
  band: {type: text}
  max_mm: {type: number, label: Up to (mm), min: 0}
band: {to: max_mm}
key: [band]
rows:
  - [short, 150]
  - [medium, 300]
  - [long, 450]
