game: blood_sweat_tears
title: Crewed weapons
section: Support weapons
order: 1
source: Blood, Sweat, and Tears
procedure: yes
columns:
  step: {type: text, label: Case}
  rule: {type: text}
rows:
  - [Any crew, "It never fires and moves, and never charges. It may fire as Rifles instead, with {marker_counts.as_rifles.markers} marker fewer."]
  - [Unloaded, "Moving makes an HMG or a mortar Unloaded. An anti-tank weapon can be Unloaded too; its ranged figures are lost."]
  - [HMG, "It pivots freely, and takes one activation to set up. In an HMG platoon, it moves only when its leader activates. Assumed: its ordinary fire is {marker_counts.hmg.markers} markers, at a range that is not known."]
  - [Sustained fire, "It lasts until the next activation. Any base that crosses the arc in range, even a friend, takes {marker_counts.sustained.markers} markers for each HMG. Roll a d6 for each base marked: a 1 makes the gun Unloaded."]
  - [“+1” HMG, "It has an extra Rifle base. The two take markers alternately, at the gun's hit number. Kills pass to the extra base, but Pins and Suppresses do not. That base fires only at chargers, and fights in close combat."]
