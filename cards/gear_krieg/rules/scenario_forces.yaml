game: gear_krieg
title: The scenarios' orders of battle
section: Scenarios
source: Gear Krieg Wargaming Companion
on_sheet: no
columns:
  scenario: {type: text}
  side: {type: text}
  count: {type: integer, min: 0}
  unit: {type: text}
  quality: {type: text}
  detail: {type: text}
rows:
  - [Hit and Fade to Black, Germany, 1, SS Rockettruppen Command Section, Elite, ~]
  - [Hit and Fade to Black, Germany, 2, SS Rockettruppen Raider Section, Elite, ~]
  - [Hit and Fade to Black, USA, 2, Airborne Command, Veteran, "1 Officer: SMG; 1 NCO: SMG; Type II Radio; parachutes"]
  - [Hit and Fade to Black, USA, 6, Airbornes, Veteran, "2 NCO: SMG; 9 Rifleman: Rifle; 1 Rifleman: BAR; parachutes"]
  - [Hard Landing, Japan, 1, "47mm ATG Type 1", Qualified, ~]
  - [Hard Landing, Japan, 2, Shiki 41, Qualified, ~]
  - [Hard Landing, Japan, 1, Command Squad, Qualified, ~]
  - [Hard Landing, Japan, 4, Rifle Squad, Qualified, ~]
  - [Hard Landing, Japan, 2, Hvy. Weapons Squad, Qualified, LMG or AT Rifle]
  - [Hard Landing, Japan, 2, Bunker, ~, "40 damage points each"]
  - [Hard Landing, USA, 2, Command Squad, Qualified, ~]
  - [Hard Landing, USA, 4, Rifle Squad, Qualified, ~]
  - [Hard Landing, USA, 6, M4A3 Sherman, Qualified, ~]
  - [Hard Landing, USA, 4, M12A1 Longstreet, Qualified, ~]
  - [Monster Mash, Japan, 2, Command Squad, Qualified, ~]
  - [Monster Mash, Japan, 8, Zombie mob, ~, "14 zombies each"]
  - [Monster Mash, USA, 1, Command Squad, Veteran, "Elite Morale; hero Lt. Col. Puller (Inspirational, Tough As Nails, Unpinnable, Untiring); Gunnery Sgt. Basilone"]
  - [Monster Mash, USA, 2, Rifle Squad, Veteran, ~]
  - [Plane Smash, Germany, 4, Light MG team, Qualified, one per foxhole]
  - [Plane Smash, Germany, 2, Infantry squad, Qualified, ~]
  - [Plane Smash, Germany, 5, Aircraft, Qualified, grounded targets]
  - [Plane Smash, Germany, 2, Valkurie Ausf B, Qualified, ~]
  - [Plane Smash, Germany, 2, Sdkfz 251b, Qualified, ~]
  - [Plane Smash, Commonwealth, 4, Pink Panther truck, Veteran, ~]
  - [Plane Smash, Commonwealth, 2, Pink Panther jeep, Veteran, ~]
  - [Plane Smash, Commonwealth, 2, MV12B Roundhead, Veteran, ~]
  - [Dose of Lead, Germany, "?", Light MG team, Qualified, ~]
  - [Dose of Lead, Germany, "?", Infantry Squad, Qualified, ~]
  - [Dose of Lead, Germany, "?", 'SdKfz 314 "Spinner Zwei"', Qualified, ~]
  - [Dose of Lead, USSR, "?", Sniper Team, Elite, AT Rifles]
  - [Dose of Lead, USSR, "?", Infantry Squad, Veteran, Molotov Cocktails]
  - [Dose of Lead, USSR, "?", Light MG team, Veteran, ~]
  - [Velikan-Lyudoed, Germany, 4, Infantry Squad, Qualified, one rifleman in each has Panzerfausts]
  - [Velikan-Lyudoed, Germany, 4, 'PzKpf V Ausf B "Valkurie"', Qualified, ~]
  - [Velikan-Lyudoed, Germany, 1, SdKfz 251/12, Qualified, artillery spotter]
  - [Velikan-Lyudoed, Germany, 4, "10.5cm Howitzer fire mission", Qualified, ~]
  - [Velikan-Lyudoed, USSR, 1, T-45 Velikan-Lyudoed Tesla Tank, Elite, ~]
