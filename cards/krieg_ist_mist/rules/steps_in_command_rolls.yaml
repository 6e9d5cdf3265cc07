game: krieg_ist_mist
title: Command
section: The turn
order: 2
source: Krieg Ist Mist
procedure: yes
columns:
  step: {type: text}
  rule: {type: text}
rows:
  - [Roll, "Each command group has an HQ. Cards beyond {command.reach} from it need a d10 roll, whose score the scenario sets."]
  - [Failure, "It allows half a move and direct fire. Beyond {command.limit}, it allows only direct fire."]
  - [HQ lost, "Everyone rolls, and failure allows only direct fire."]
  - [The HQ, "It moves {movement.hq.road_mm} on a road and {movement.hq.open_mm} in the open, never fires, and defends against assault as infantry. Indirect fire cannot target it, and direct fire only when it is nearest."]
