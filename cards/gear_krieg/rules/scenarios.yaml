game: gear_krieg
title: The Companion's scenarios
section: Scenarios
source: Gear Krieg Wargaming Companion
on_sheet: no
columns:
  scenario: {type: text}
  place: {type: text}
  date: {type: text}
  weather: {type: text}
  time_of_day: {type: text}
  side_a: {type: text}
  side_a_priority: {type: text}
  side_b: {type: text}
  side_b_priority: {type: text}
rows:
  - [Hit and Fade to Black, Northern France, "1944-06-06", Clear, Morning, Germany, Medium, USA, High]
  - [Hard Landing, Tulagi, "1942-08-17", Clear, Morning, Japan, Medium, USA, High]
  - [Monster Mash, Guadalcanal, "1942-10-31", Clear, Night, Japan, Medium, USA, High]
  - [Plane Smash, North Africa, "1942-01-17", Clear, Night, Germany, High, Commonwealth, Medium]
  - [Dose of Lead, Stalingrad, "1942-10-29", Snowing, Mid-Morning, Germany, Medium, USSR, High]
  - [Velikan-Lyudoed, Outskirts of Stalingrad, "1942-10-13", Clear, Afternoon, Germany, High, USSR, High]
notes:
  - Hit and Fade to Black lasts 10 turns. In Monster Mash the Americans begin Exhausted.
