game: gear_krieg
title: Dice
section: Procedures
source: Gear Krieg Wargaming Companion; Gear Krieg demo rules
procedure: yes
columns:
  scale: {type: text, on_sheet: no}
  step: {type: text}
  rule: {type: text}
rows:
  - [~, Roll, "Roll as many d6 as the Skill on the card, and keep the highest. Each further 6 adds 1. Then add modifiers: a total is never below 0. All 1s is a fumble."]
  - [~, Margin, "The Margin of Success (MoS) is how far a total beats the other side's, or a threshold. The defender wins a tie. Assumed: a tie with a threshold fails."]
  - [~, Our sources, "What is marked as assumed is our reading, and ? is a lost figure. They have no rules for Morale tests, or for moving a towed gun."]
