game: gear_krieg
title: Attack
section: Procedures
source: Gear Krieg Wargaming Companion; Gear Krieg demo rules
procedure: yes
columns:
  scale: {type: text, on_sheet: no}
  step: {type: text}
  rule: {type: text}
rows:
  - [~, 1. Target, "It must be seen, in the weapon's arc, and outside any minimum range. The cards give range bands, traits and perks."]
  - [~, 2. Attack, "Skill dice + Fire Control + Accuracy + modifiers − the Obscurement between you, and {combat.pinned} for each Pinned counter."]
  - [~, 3. Defense, "Skill dice + Maneuver + modifiers. A unit yet to move uses its last move."]
  - [~, 4. Hit, "If the attack is higher, damage is MoS × the damage multiplier (DM). Rate of fire (ROF) adds to it: see Bursts."]
  - [tactical, Point Blank, "In contact."]
  - [skirmish, Point Blank, "Within {combat.skirmish_point_blank} MU."]
  - [~, Arc hit, "Assumed: Front is the front half, Rear the rearmost 60°, and Rear Flank the rest."]
  - [~, Melee, "In contact, roll Piloting or Infantry Skill (assumed: at Point Blank, with no Fire Control). A kick is × Size, and an infantry assault × {squads.melee_damage}. Ramming is on a later page."]
