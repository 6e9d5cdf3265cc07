game: blood_sweat_tears
title: Order of play
section: The turn
order: 1
source: Blood, Sweat, and Tears
procedure: yes
columns:
  step: {type: text}
  rule: {type: text}
rows:
  - [1. Draw, "Draw a card. Its unit holds, or else takes the steps below."]
  - [2. Declare, "Give each base an action: move, fire, recover or hunker down."]
  - [3. Resolve, "Roll for the fire markers on its bases."]
  - [4. Act, "Carry out the actions. Close combat comes last."]
  - [At any time, "A unit that has not been activated may spend its activation on opportunity fire."]
  - [Joker, "The turn ends. Shuffle all the cards: one for each unit, two for each leader, and one joker."]
