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
  - [0, No effect, "Nobody wins. One player, at random, lays the terrain, and the other chooses an edge"]
  - [1, Minor Advantage, Lays the terrain or chooses an edge]
  - [2, Major Advantage, Lays the terrain and chooses an edge]
  - [3, Ambush, "Lays the terrain, chooses an edge, and has the first turn's initiative"]
  - [4, Total Ambush, "Lays the terrain, chooses an edge, and sets up hidden in his own half"]
  - [5, Perfect Intelligence, "Lays the terrain, chooses an edge, sets up hidden in his own half, and learns the enemy's mission type, objective and time limit"]
