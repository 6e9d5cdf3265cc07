game: gear_krieg
title: Size of campaign
section: Campaigns
order: 35
source: Gear Krieg Wargaming Companion
columns:
  tv_per_side: {type: integer, label: TV a side, min: 0}
  battle: {type: text, label: Force}
rows:
  - [1000, Patrol/Recon]
  - [3000, Heavy Patrol/Strike Force]
  - [6000, Deep Raiding Force]
  - [10000, Tactical Operational Unit]
  - [15000, Strategic Operational Unit]
