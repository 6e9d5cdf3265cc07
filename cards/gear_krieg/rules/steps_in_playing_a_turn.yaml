game: gear_krieg
title: The turn
section: Procedures
source: Gear Krieg Wargaming Companion; Gear Krieg demo rules
procedure: yes
columns:
  scale: {type: text, on_sheet: no}
  step: {type: text}
  rule: {type: text}
rows:
  - [~, Before turn 1, "Declare each unit's speed. Until it first moves, it counts as having gone as far as that speed allows."]
  - [~, 1. Declare, "Name the units that take extra actions or defensive maneuvers."]
  - [~, 2. Initiative, "Each side rolls 2 dice, again if they draw. The winner gets Command Points equal to the MoS, and the loser gets 1. The side with fewer units chooses who starts, or the winner if they have as many."]
  - [~, 3. Activate, "Take turns to activate one unit, each once. It moves, and acts before, during or after its move. Enemies may spend actions to fire at it as it moves, and at no other unit. A side with units left over activates them one by one."]
  - [~, 4. End the turn, "Strikes land, and what is unspent is lost."]
