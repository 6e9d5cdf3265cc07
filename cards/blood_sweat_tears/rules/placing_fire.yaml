game: blood_sweat_tears
title: Placing fire markers
section: The turn
order: 3
source: Blood, Sweat, and Tears
procedure: yes
columns:
  step: {type: text, label: Case}
  rule: {type: text}
rows:
  - [Arc, "{distances.arc.value}°, or {distances.hmg_arc.value}° for an HMG."]
  - [Fire and move, "It reaches {distances.moving_fire.value} cm, with the long-range figure."]
  - [Pooled fire, "Touching bases of one unit pool their markers. Deal them singly along the chain of visible, touching targets, nearest first. Then apply cover to each base."]
  - [Close combat, "Each base deals its markers among the enemies that it touches, front first. Resolve them, with any carried in, when anyone involved is next activated. Earlier Pins and Suppresses stack."]
