# The tables that open the reference sheet, in the order of play. The rest follow, by `section`.
game: gear_krieg
title: The first sheet
section: Procedures
source: Our arrangement
on_sheet: no
columns:
  scale: {type: text}
  page: {type: integer, min: 1}
  heading: {type: text}
  table: {type: text}
rows:
  - [~, 1, Dice, steps_in_rolling_dice]
  - [~, 1, Dice, fumble_effects]
  - [~, 1, The turn, steps_in_playing_a_turn]
  - [~, 1, The turn, steps_in_commanding]
  - [~, 1, Movement, steps_in_moving]
  - [~, 1, Movement, terrain]
  - [~, 1, Sight, steps_in_sighting]
  - [skirmish, 1, Sight, skirmish_obscurement]
  - [~, 1, Sight, detection_base]
  - [~, 1, Sight, detection_range]
  - [~, 1, Sight, detection_arc]
  - [~, 1, Sight, detection_movement_concealment]
  - [~, 1, Actions, steps_in_taking_actions]
  - [~, 1, Actions, fire_arcs]
  - [~, 2, Attack, steps_in_attacking]
  - [~, 2, Attack, attack_modifiers]
  - [~, 2, Attack, defense_modifiers]
  - [~, 2, Attack, defense_movement]
  - [~, 2, Damage to vehicles, steps_in_damaging_vehicles]
  - [~, 2, Damage to vehicles, damage_vs_armor]
  - [~, 2, Damage to vehicles, systems_damage]
  - [~, 2, Damage to vehicles, systems_damage_subtables]
  - [~, 2, Damage to vehicles, systems_damage_to_ammunition]
  - [~, 2, Bursts and saturation, steps_in_firing_bursts]
  - [~, 2, Infantry, steps_in_fighting_infantry]
  - [~, 2, Infantry, infantry_rof]
  - [~, 2, Infantry, infantry_hit_location]
  - [~, 2, Pinning, steps_in_pinning_infantry]
  - [~, 2, End of the turn, steps_in_ending_a_turn]
