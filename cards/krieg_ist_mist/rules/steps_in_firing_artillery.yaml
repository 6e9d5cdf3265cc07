game: krieg_ist_mist
title: Artillery
section: Artillery and air
order: 1
source: Krieg Ist Mist
procedure: yes
columns:
  step: {type: text}
  rule: {type: text}
rows:
  - [Chits, "Each command has artillery chits. Firing costs one, however many guns fire. A bombardment costs one a turn."]
  - [Indirect, "A friend must see the target, which must have been visible when the turn began. SPGs within 300 are excepted, but the rules do not say from which condition. Assumed: against armor, the long band's score holds beyond it."]
  - [Bombard, "Indirect, with a 100 × 100 template for each gun. It lasts the turn, and is bad going. Each stand that moves or fires under it faces a d10 at {modifiers.bombardment.value}. No score is given for armor."]
  - [Speculative, "A 50 × 50 template for each gun, at {modifiers.speculative.value}. Assumed: this and a bombardment's modifier replace that of indirect or night fire."]
  - [Off table, "Naval and off-table guns fire indirectly to {ranges.off_table.range_mm}, with no card and limited shots. Assumed: they are group 3."]
  - [Pre-battle, "A pre-battle bombardment is one free indirect fire for the attacker."]
  - [Supply, "An optional stand, immune to indirect fire. If it ends the night over 500 from the guns, the day's chits are halved. Over 1000, there are none. If it is destroyed, there are 2."]
