game: gear_krieg
title: Failed supply rolls in a row
section: Campaigns
source: Gear Krieg Wargaming Companion
on_sheet: no
columns:
  failures: {type: integer, min: 1}
  ammunition: {type: flag, label: Ammunition comes}
  no_fuel: {type: integer, label: "% without fuel", min: 0, max: 100}
  can_spare: {type: flag, label: Extra Supplies help}
  exhausted: {type: text, choices: [nobody, below_elite, all]}
  tested: {type: text, label: Take a Skill test, choices: [nobody, below_elite, all]}
  against: {type: integer, min: 0, max: 20}
  wounded: {type: text, choices: [live, test, die]}
  gone: {type: flag, label: The Command is gone}
band: {from: failures, to: failures}
rows:
  - [1, yes, 0, no, nobody, nobody, 0, live, no]
  - [2, no, 50, yes, below_elite, nobody, 0, live, no]
  - [3, no, 75, yes, all, below_elite, 5, test, no]
  - [4, no, 90, no, all, all, 6, die, no]
  - [5, no, 100, no, all, nobody, 0, live, yes]
notes:
  - A hero counts as Elite, takes no test and never dies of shortage. An Untiring one is never Exhausted.
  - Each man takes a test's Margin of Failure, which cannot kill. A man at 0 puts his unit out of action.
  - Where the wounded die, so do the units that are out of action.
