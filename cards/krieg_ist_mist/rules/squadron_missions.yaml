game: krieg_ist_mist
title: Air missions
section: Artillery and air
order: 2
source: Krieg Ist Mist
columns:
  mission: {type: text}
  turns: {type: integer, min: 1, max: 100}
  effect: {type: text}
key: [mission]
rows:
  - [recon, "?", Reveals stands out of cover within 250]
  - [ground_attack, 2, "One pass a turn, at targets within 800 of each other"]
  - [interdiction, 4, "One attack, as a second pass"]
  - [air_cover, 2, "Cancels one enemy squadron, interdiction first"]
notes:
  - The scenario gives the squadrons and their sorties, which are planned each morning. The rules do not say how long recon lasts.
  - "Against vehicles, the first pass is gun group 2 and the second group 4. Assumed: at short range. Against others, roll a d10."
  - Opposing air cover cancels out. One sentence of the rules has cover only delay interdiction by a turn.
