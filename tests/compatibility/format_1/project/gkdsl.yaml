format: 1
name: Frozen sample
revision: 7
print:
  paper: letter
  card: 120x80
  theme: ink
  crop_marks: yes
  ruler: no
  bleed: 2mm
  duplex: short-edge
  offset: 1mm,-0.5mm
  scale: skirmish
  mu: 2in
gear_krieg:
  prefer_computed: no
  ruleset: companion
  quality:
    veteran: 2.5
  squads:
    engineers: 4/3
  vehicle_estimate:
    range_exponent: 3
    misc_weight: 0.2
krieg_ist_mist:
  modifiers:
    cap: 3
