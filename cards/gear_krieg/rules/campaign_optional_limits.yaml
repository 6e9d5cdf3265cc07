game: gear_krieg
title: Optional limits
section: Campaigns
order: 36
source: Gear Krieg Wargaming Companion
columns:
  rule: {type: text, on_sheet: no}
  name: {type: text, label: Limit}
  value: {type: number, label: Figure, min: 0}
  meaning: {type: text}
key: [rule]
rows:
  - [bidding, Bidding, ~, As for a scenario]
  - [infantry_ratio, Infantry ratio, 2, vehicles to each infantry squad]
  - [support_cap, Artillery and air support, 15, "% of TV at most"]
  - [extra_supplies_cap, Extra Supplies, 5, "% of TV at most, at 1% for each point"]
  - [hero_cap, Heroes, 1, for each player]
