game: krieg_ist_mist
title: Movement
section: Movement
order: 1
source: Krieg Ist Mist
columns:
  troop_type: {type: text}
  road_mm: {type: integer, label: Road, min: 0}
  open_mm: {type: integer, label: Open, min: 0}
  bad_going_mm: {type: integer, label: Bad going, min: 0}
  firing_mm: {type: integer, label: Less if firing, min: 0}
key: [troop_type]
rows:
  - [infantry, 200, 150, 100, 50]
  - [slow_tank, 250, 150, 100, 0]
  - [medium_tank, 350, 250, 100, 0]
  - [spg, 350, 250, 100, 0]
  - [armored_infantry, 350, 250, 100, 50]
  - [fast_tank, 400, 300, 100, 0]
  - [towed_artillery, 400, 300, 100, 0]
  - [armored_car, 400, 300, 100, 0]
  - [hq, 400, 300, 100, 0]
  - [jeep, 500, 400, 100, 0]
  - [truck, 500, 400, 100, 0]
notes:
  - In mm. A stand must use at least half its move if it can. Recon stands move as a Jeep.
  - Artillery, anti-tank guns and self-propelled guns with no turret cannot move and fire.
  - "Assumed: armored infantry loses 50 when firing, as infantry does."
  - Halt 50 from enemies. A minefield is bad going, and destroys a stand that enters on a d10 roll of 1. One survivor clears it, as do engineers with no roll.
