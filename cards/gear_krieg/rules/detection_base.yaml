game: gear_krieg
title: Detection
section: Detection
order: 17
source: Gear Krieg Wargaming Companion
columns:
  method: {type: text}
  value: {type: integer, label: Detection, min: 0}
rows:
  - ["Visual, day", 4]
  - ["Visual, night", 2]
  - ["Visual, dawn or dusk", 3]
notes:
  - Passive sensors use the sensor rating; the reference chart adds crew Skill to it.
  - Take the better of sight and sensors. A target is seen unless its Concealment is higher.
