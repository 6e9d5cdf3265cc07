game: gear_krieg
title: Scouting
section: Scenarios
order: 28
source: Gear Krieg Wargaming Companion
columns:
  margin: {type: integer, min: 0}
  name: {type: text, label: Result}
  effect: {type: text, label: The winner}
band: {from: margin, to: margin}
rows:
  - [0, No effect, "None: one player, at random, lays the terrain, and the other chooses an edge"]
  - [1, Minor Advantage, Lays the terrain or chooses an edge]
  - [2, Major Advantage, Does both]
  - [3, Ambush, "Does both, and has the first turn's initiative"]
  - [4, Total Ambush, "Does both, and sets up hidden in his own half"]
  - [5, Perfect Intelligence, "As Total Ambush, and learns the enemy's mission type, objective and time limit"]
