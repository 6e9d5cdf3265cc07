game: gear_krieg
title: Model scales
section: Scales
order: 25
source: Gear Krieg Wargaming Companion
columns:
  vehicle_scale: {type: text, label: Models}
  also_called: {type: text, label: Also}
  ground_scale: {type: text, label: Ground}
  cm_per_metre: {type: number, label: cm per m, min: 0}
  inches_per_metre: {type: number, label: in per m, min: 0}
  scale: {type: text, label: Play}
  mu_cm: {type: number, label: MU (cm), min: 0}
  mu_inches: {type: number, label: MU (in), min: 0}
  large_battle_m: {type: text, label: Large (m)}
  large_battle_ft: {type: text, label: Large (ft)}
  small_battle_m: {type: text, label: Small (m)}
  small_battle_ft: {type: text, label: Small (ft)}
rows:
  - ["1/35", models, "1/35", 3, 1.2, skirmish, 30, 12, "12×18", "36×54", "4×12", "12×36"]
  - ["1/76", models, "1/76", 1.3, 0.5, skirmish, 13, 5, "6×9", "18×24", "2×6", "6×18"]
  - ["1/87", "HO, 20mm", "1/87", 1, 0.4, skirmish, 10, 4, "6×9", "18×24", "2×6", "6×18"]
  - ["1/100", "15mm", "1/100", 1, 0.4, skirmish, 10, 4, "6×9", "18×24", "2×6", "6×18"]
  - ["1/100", "15mm", "1/250", 0.4, 0.2, tactical, 4, 2, "2×3", "6×8", "1.33×2", "4×6"]
  - ["1/144", "N, 12mm", "1/144", 0.5, 0.2, skirmish, 5, 2, "2×3", "6×8", "1.33×2", "4×6"]
  - ["1/144", "N, 12mm", "1/250", 0.4, 0.2, tactical, 4, 2, "2×3", "6×8", "1.33×2", "4×6"]
  - ["1/285-1/300", micro, "1/250", 0.4, 0.2, tactical, 4, 2, "2×3", "6×8", "1.33×2", "4×6"]
notes:
  - As printed. At 1/250, 4 cm is 10 m rather than the 50 m of a tactical MU.
