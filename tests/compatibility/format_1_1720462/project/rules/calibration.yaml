# Written by `gkdsl calibrate --write`. Delete this file to undo it.
# House rules win over it, so make your own changes in gkdsl.yaml.
format: 1
game: gear_krieg
fitted_to: worth
cards: 76
held_out:
  mean_error: 11.45
  median_error: 7.12
  worst_error: 105.95
coefficients:
  flaw_points:
    buttoned_up: 0.995
    exposed_crew_compartment: 2.75
    fuel_inefficient: 1.01
    inefficient_controls: 2.04
    overheating: 1.94
    partially_exposed_crew: 1.01
  flaw_points_per_rating:
    large_sensor_profile: 1.02
    weak_point: 0.971
  handling:
    base: 1.63
    plus_1: 1
  perk_points:
    hep: 1.04
    manipulator_arm: 2.02
    passenger_seating: 1.12
  perk_points_per_rating:
    reinforced_armor: 1.08
  targeting:
    base: 0.674
  trait_cost:
    ai: 1
    coax: 0.849
    rof: 0.986
  vehicle_estimate:
    ammo_divisor: 613
    belt_weight: 0.584
    burst_divisor: 1.91
    deployment_divisor: 59.5
    divisor: 2.73
    fixed_arc: 0.725
    misc_weight: 0.056
    offense_weight: 0.644
    other_speed_divisor: 7
    range_exponent: 3
    reinforced_armor: 0.44
    thrown_divisor: 21
    top_speed_divisor: 20.2
    turret_arc: 1.61
