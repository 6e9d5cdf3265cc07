game: krieg_ist_mist
title: Order cards
section: Movement
order: 2
source: Krieg Ist Mist
columns:
  type: {type: text, label: Order}
  count: {type: integer, label: On the sheet, min: 0, max: 40}
  arrow: {type: flag}
  effect: {type: text}
rows:
  - [Move, 10, yes, Within 90° of the arrow]
  - [Move and Fire, 4, yes, Move first]
  - [Change Formation, 0, no, "Pivot, and do not fire"]
  - [Stand and Fire, 6, no, Direct or indirect]
  - [Opportunity Fire, 6, no, A snap shot or an ambush]
  - [Charge, 4, no, Close assault]
  - [Prone, 4, no, "Infantry only. +1 to hit them, but an assault destroys them"]
  - [Action, 4, no, One step of a scenario's task]
  - [Dummy, 2, no, A bluff. It only defends against an assault]
notes:
  - The rules describe Change Formation, but the sheet has no such card.
