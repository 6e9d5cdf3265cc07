game: gear_krieg
title: What a scenario's words mean
section: Scenarios
source: Gear Krieg Wargaming Companion, in our words
on_sheet: no
columns:
  field: {type: text}
  term: {type: text}
  meaning: {type: text}
  assumed: {type: flag}
rows:
  - [terrain, Broken Ground, At least half the table is rocky hills., no]
  - [terrain, Mountains, "75% of the table is Rough, or it has 3 levels of elevation.", no]
  - [terrain, Woodland, At least half the table is Woodland., no]
  - [terrain, Rural, "Mostly Clear, with a few buildings.", yes]
  - [terrain, Urban, At least half the table is Urban or Dense Urban., no]
  - [terrain, Desert, At least half the table is Clear or Sand., no]
  - [terrain, Coastal, One body of Water covers over 30% of the table., no]
  - [terrain, Jungle, At least half the table is Jungle., yes]
  - [terrain, Swamp, "Half the table is Swamp, or 75% is Water.", no]
  - [conditions, Dawn/Dusk, "Detection is 1 less, but no lower than at night.", no]
  - [conditions, Night, Visual Detection is 2., no]
  - [conditions, Rain, +1 Obscurement for each full 20 MU., no]
  - [conditions, Heavy Rain, +1 Obscurement for each full 10 MU., no]
  - [conditions, Fog, "+1 Obscurement for each full 3 MU, for detection only.", no]
  - [conditions, Winds, Neither side can have air strikes., no]
  - [mission, Capture, "Have a vehicle within 4 MU of the objective, and let no enemy vehicle be, for 3 turns or, under a time limit, to the end.", no]
  - [mission, Defend, "Have a vehicle within 4 MU of the objective, and let no enemy vehicle be, for 3 turns or, under a time limit, to the end.", no]
  - [mission, Destroy, Destroy the objective before the game ends., no]
  - [mission, Disable, Leave the objective unable to move or act before the game ends., no]
  - [mission, Provide, "Carry the objective past the enemy's line, or keep it up for 5 turns or, under a time limit, to the end.", no]
  - [owner, Capture, The objective is the enemy's., yes]
  - [owner, Defend, The objective is your own., yes]
  - [owner, Destroy, The objective is the enemy's., yes]
  - [owner, Disable, The objective is the enemy's., yes]
  - [owner, Provide, The objective is your own., yes]
  - [objective, All Forces, Each of that side's units on the table., no]
  - [objective, Communications, At least one vehicle with a radio that works., no]
  - [objective, Rearguard, The attacker tries to leave by the defender's edge., no]
  - [objective, Object, Something that a man or a walker can carry., no]
  - [objective, Terrain, "One feature, such as a bridge, a hill, a building or a ford.", no]
  - [objective, Vehicle, One named vehicle., no]
  - [time_limit, None, "Play until a side is wiped out or withdraws, or you both stop.", no]
  - [time_limit, Random, "After turn 5, roll a die, and play that many turns more.", no]
  - [time_limit, Random Increasing, "After turn 5, roll each turn to beat 1, then 2, and so on. One last turn follows a failure.", no]
  - [time_limit, Until Objective Reached, The game ends one turn after a side meets its mission., no]
