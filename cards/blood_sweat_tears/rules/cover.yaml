game: blood_sweat_tears
title: Cover
section: Fire
order: 4
source: Blood, Sweat, and Tears
columns:
  type: {type: text}
  examples: {type: text}
  blocks_sight: {type: flag}
  markers_discarded: {type: integer, label: Markers lost, min: 0, max: 30}
rows:
  - [High Linear, "high wall, bocage", yes, 1]
  - [Low Linear, "low wall, fence, low rise", no, 1]
  - [Area Woods, "woodland, tall crops", yes, 1]
  - [Area Rough, "rubble, ploughed field", no, 1]
  - [Area Building, building, yes, 1]
  - [Hill, ridge line, yes, 1]
notes:
  - Cover takes one marker off each attack on a base, but never the last. It does not add up.
  - A base must touch linear cover, or be wholly inside area cover. High linear cover does not block a firer or a target that touches it.
  - Sight goes into woods and onto a hill, but no further. A ridge is low cover for all behind it.
  - Woods are from 10 × 10 to 10 × 20 cm, and buildings from 5 to 15 cm a side.
