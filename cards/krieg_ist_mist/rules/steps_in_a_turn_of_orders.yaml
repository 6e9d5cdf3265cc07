game: krieg_ist_mist
title: The order of play
section: The turn
order: 1
source: Krieg Ist Mist
procedure: yes
columns:
  step: {type: text}
  rule: {type: text}
rows:
  - [1. Orders, "Lay the order cards face down, and reveal them together."]
  - [2. Command, "Make the command rolls."]
  - [3. Area fire, "Place its templates."]
  - [4. Charges, "A charge needs a Charge card, and starts from 50 away."]
  - [5. Movement, "Stands move. Every distance on this sheet is in mm."]
  - [6. Fire, "Turrets fire all round, or in the front 90° after moving. Infantry has 180°, and others 90°. A flank shot needs the firer wholly behind the target's front edge."]
  - [7. Assault, "Fight the close assaults."]
  - [8. Lift, "Lift the area fire."]
  - [9. Morale, "Count the stands that a formation has lost. At its first number it may no longer advance. From its second, it rolls a d10 each turn, and retires on 1 or 2."]
