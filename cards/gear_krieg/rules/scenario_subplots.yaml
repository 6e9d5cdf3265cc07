game: gear_krieg
title: Subplots
section: Scenarios
order: 34
source: Gear Krieg Wargaming Companion
columns:
  group: {type: text}
  die: {type: integer, label: d6, min: 0}
  name: {type: text, label: Subplot}
  effect: {type: text}
band: {from: die, to: die, per: [group], die: 6}
rows:
  - [Cinematic, 1, Coordinated, A pair of units has +1 when both attack one target]
  - [Cinematic, 2, Combat Fatigue, "One unit, at random, must test Morale every turn after it is hit, and retreats if it fails"]
  - [Cinematic, 3, Coward, "One enemy unit, at random, retreats once damaged. Leadership against 4 rallies it"]
  - [Cinematic, 4, The Hero, "One of your units, at random, gets a hero who is paid for by the subplot and is outside the limit"]
  - [Cinematic, 5, Traitor, The enemy's cheapest unit changes sides when you say]
  - [Cinematic, 6, Vendetta, "One enemy unit must pursue one of yours to the death, both picked at random"]
  - [Military, 1, Bad Intelligence, "After set-up, move up to 25% of your force"]
  - [Military, 2, Corrupted Supplies, One enemy vehicle starts with Light damage. Ignore crew hits]
  - [Military, 3, Left-over Ammo, "One unit, at random, rolls each turn: on 4+ its shots are duds"]
  - [Military, 4, Low Priority, "-2 to enemy Leadership"]
  - [Military, 5, Malfunctions, "One enemy vehicle, at random, loses an action whenever a weapon fumbles"]
  - [Military, 6, Minefield, You lay a minefield for free]
  - [Unforeseen Events, 1, Bystanders, "Civilians move at random, and each one killed costs 1 VP"]
  - [Unforeseen Events, 2, Blizzard/Storm, Every target has +2 Obscurement]
  - [Unforeseen Events, 3, Communications Out, Nobody can make communication rolls]
  - [Unforeseen Events, 4, Friendly Fire, "A fighter-bomber makes one run over a random enemy unit, and can hit either side"]
  - [Unforeseen Events, 5, Sabotage, "Cancel one enemy hit, and roll: 1-2 the weapon jams, 3-4 its owner takes Light damage, 5-6 Heavy"]
  - [Unforeseen Events, 6, SNAFU, "Roll for each enemy unit: on a 1 it misses the first turn"]
notes:
  - The book disagrees with itself on whether a bought subplot falls on the buyer or the enemy.
