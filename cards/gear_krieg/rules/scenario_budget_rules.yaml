game: gear_krieg
title: Budgets
section: Scenarios
order: 27
source: Gear Krieg Wargaming Companion
columns:
  rule: {type: text, on_sheet: no}
  name: {type: text, label: Item}
  value: {type: number, label: Figure, min: 0}
  meaning: {type: text}
key: [rule]
rows:
  - [priority_points, Priority points, 5, "points, secretly shared among Scouting, Troops and Support"]
  - [troop_advantage, Troop advantage, 10, "% of the original TV comes off the loser's budget, for each point of margin"]
  - [support_allowance, Support allowance, 10, "% of the original TV may go on support, for each Support point"]
  - [artillery_cap, Artillery cap, 25, "% of the available TV may go on barrages"]
  - [dice_reroll, Reroll, 1, "% of total TV buys one; the new result stands"]
  - [intelligence_asset, Intelligence asset, 5, "% of total TV buys one enemy secret"]
  - [extra_subplot, Extra subplot, 10, "% of the initial TV buys another subplot roll"]
  - [bid_step_small, Bid step, 50, "TV, in games of up to 2000"]
  - [bid_step_large, Bid step, 100, "TV, in larger games"]
  - [going_for_glory, Going for glory, ~, Divide victory points by the share of your TV that you fielded]
notes:
  - The book does not say whether the Support allowance is part of the budget or extra to it.
