# The coefficients of Gear Krieg's formulas. A project's gkdsl.yaml can override any of them.
#
#   rule     stated in the Wargaming Companion, or shown by its printed costs
#   fitted   chosen to reproduce printed figures, or worth
#   assumed  a house value, not confirmed for Gear Krieg

# What each Quality multiplies a Threat Value by.
quality:
  rookie: {value: 0.25, mark: assumed}  # Not in the Companion.
  qualified: {value: 1, mark: rule}
  veteran: {value: 2.25, mark: rule}
  elite: {value: 4, mark: rule}
  legendary: {value: 16, mark: rule}

# The figure for a changed Morale threshold.
# It multiplies a unit's cost, and is added to a hero's multiplier.
morale:
  plus_1: {value: 0.5, mark: rule}
  minus_1: {value: 1.5, mark: rule}
  minus_2: {value: 1.75, mark: rule}
  minus_3: {value: 2, mark: rule}

# Infantry.
squads:
  engineers: {value: 1.5, mark: rule}  # Multiplies an engineer squad's cost.
  sniper_levels: {value: 2, mark: rule}  # How many Quality levels higher a sniper is priced.
  movement: {value: 2, mark: rule}  # MP on foot.
  melee_damage: {value: 3, mark: rule}  # The damage multiplier in melee.
  extra_stamina: {value: 1, mark: assumed}  # The weight of stated Stamina above the usual. At 1, four times the Stamina doubles the cost.
  extra_movement: {value: 0.25, mark: assumed}  # The share of the cost that each stated MP above the usual adds. A motorcycle's 4 more double it.
  flat_price_stamina: {value: 5, mark: assumed}  # The Stamina that a flat price pays for, as a zombie's does.

# A man's Stamina at each Quality.
stamina:
  rookie: {value: 3, mark: assumed}
  qualified: {value: 3, mark: assumed}
  veteran: {value: 4, mark: assumed}
  elite: {value: 4, mark: assumed}
  legendary: {value: 5, mark: assumed}

# Heroes, and the limits on them.
heroes:
  bonus: {value: 1, mark: rule}  # Added to the multiplier for being a hero.
  share: {value: 0.1, mark: rule}  # The share of a budget that heroes may take.
  units_per_hero: {value: 9, mark: rule}  # Other units needed for each hero.

# AP ammunition for tank and towed guns.
ap_ammunition:
  tv: {value: 2, mark: rule}  # Its price.
  vehicle_share: {value: 0.2, mark: rule}  # Its share of a tank's rounds. Rounding to the nearest is assumed.
  gun_share: {value: 0.4, mark: rule}  # Its share of a towed gun's shots: 20 of 50.
  range_loss: {value: 1, mark: rule}  # Taken off Base Range.
  year: {value: 1941, mark: rule}  # Its first year.

# What a pintle mount's gunner adds to his attack, in place of Fire Control.
pintle_mount:
  above_half_combat: {value: -1, mark: rule}
  top_speed: {value: -2, mark: rule}

# Figures of combat that are in no table.
combat:
  pinned: {value: -1, mark: rule}  # Added to attacks for each Pinned counter.
  gun_crew: {value: 3, mark: assumed}  # The men who serve a towed gun.
  aircraft_skill: {value: 2, mark: rule}
  artillery_aim: {value: 8, mark: rule}  # The least total that lands a shell on its spot.
  call: {value: 6, mark: rule}  # The threshold to call a battery.
  call_after_waiting: {value: 4, mark: rule}  # It falls to this, by 1 for each turn standing still.
  priming: {value: 2, mark: rule}  # Actions for engineers to prime a charge.
  priming_untrained: {value: 4, mark: rule}
  saturation_rounds: {value: 30, mark: rule}  # Spent for each point of ROF.
  saturation_rockets: {value: 8, mark: rule}
  least_rounds: {value: 10, mark: rule}  # Needed to saturate at all.
  least_rockets: {value: 4, mark: rule}
  skirmish_point_blank: {value: 2, mark: rule}  # Its reach in MU.

# A vehicle's figure past these gets a warning. Each is the most, unless its name says otherwise.
plausible:
  least_mass: {value: 0.2, mark: assumed}  # In tonnes.
  mass: {value: 250, mark: assumed}
  size: {value: 21, mark: assumed}
  crew_per_size: {value: 2, mark: assumed}
  actions: {value: 5, mark: assumed}  # What the largest such crew would have.
  armor_per_size: {value: 3, mark: assumed}
  reinforcement: {value: 2, mark: assumed}  # Reinforced Armor, above half the base armor.
  top_speed: {value: 20, mark: assumed}  # In MP.
  modifier: {value: 1, mark: assumed}  # Maneuver and Fire Control.
  least_fire_control: {value: -6, mark: assumed}
  least_deployment: {value: 5, mark: assumed}  # In km.
  deployment: {value: 1500, mark: assumed}
  signal: {value: 500, mark: assumed}  # The range of sensors and comms, in km.
  first_year: {value: 1900, mark: assumed}
  last_year: {value: 1999, mark: assumed}
  damage: {value: 36, mark: assumed}
  tv: {value: 2000, mark: assumed}  # A printed TV, beyond twice the estimate.

# The fights that worth is judged by.
worth:
  turns: {value: 6, mark: assumed}  # How long ammunition must last.
  least_risk: {value: 0.002, mark: assumed}  # The chance each turn of being lost to something else.

# How often a fight is at each range, in MU. What is marked `fitted` is how far a vehicle is from its
# nearest enemy in playtests, by `python -m benchmarks.playtest ranges`.
worth_ranges:
  at_0: {value: 0.2, mark: assumed}  # Vehicles hardly ever touch, but men with charges must.
  at_2: {value: 1, mark: fitted}
  at_4: {value: 1.4, mark: fitted}
  at_7: {value: 3.6, mark: fitted}
  at_11: {value: 6.4, mark: fitted}
  at_18: {value: 6, mark: fitted}
  at_24: {value: 1.4, mark: fitted}

# How often the enemy is in each direction.
worth_arcs:
  ahead: {value: 12, mark: assumed}  # Within the Fixed Forward arc.
  beside: {value: 4, mark: assumed}  # In the rest of the front half.
  flank: {value: 3, mark: assumed}  # On a rear flank.
  rear: {value: 1, mark: assumed}

# The table and the victory conditions of `playtest`, and the figures of its doctrine.
playtest:
  width: {value: 40, mark: assumed}  # In MU.
  depth: {value: 32, mark: assumed}  # From one side's edge to the other's.
  turns: {value: 12, mark: assumed}  # Time for men on foot to cross the table, and fight.
  objective_radius: {value: 4, mark: rule}
  objective_value: {value: 0.25, mark: assumed}  # As a share of a whole force.
  draw_margin: {value: 0.05, mark: assumed}  # A smaller lead than this is a draw.
  recovery: {value: 4, mark: rule}  # The threshold to remove a Pinned counter.
  effective_fire: {value: 0.2, mark: assumed}  # The kills a turn that are worth halting for.
  good_shot: {value: 0.05, mark: assumed}  # Those worth scarce ammunition, or staying Pinned for.

# Size past the end of the mass chart, and variants.
vehicles:
  variant_share: {value: 0.85, mark: assumed}  # The least of its own estimate that a printed card's variant costs.
  size_divisor: {value: 3, mark: assumed}  # Divides the cube root of the kilograms.
  least_size_past_chart: {value: 11, mark: assumed}

# Game figures from real ones. `python -m benchmarks.real_figures` fits them to the published cards.
real_figures:
  armor_factor: {value: 1.75, mark: fitted}  # Multiplies the square root of the plate in mm.
  slope_power: {value: 0.5, mark: fitted}  # The plate is first divided by the cosine of its slope, to this power.
  speed_share: {value: 0.7, mark: fitted}  # The share of its road speed that a vehicle has as its Top speed.
  damage_factor: {value: 0.0293, mark: fitted}  # Multiplies the next two powers.
  damage_caliber_power: {value: 0.548, mark: fitted}  # Of the caliber in mm.
  damage_velocity_power: {value: 0.529, mark: fitted}  # Of the muzzle velocity in m/s.
  range_factor: {value: 0.113, mark: fitted}  # Multiplies the next power, for Base Range.
  range_caliber_power: {value: 0.893, mark: fitted}  # Of the caliber in mm.
  most_range: {value: 6, mark: assumed}  # The longest Base Range of a published towed gun.
  long_gun: {value: 600, mark: assumed}  # Under this velocity, Base Range falls in proportion.
  howitzer_caliber: {value: 90, mark: assumed}  # Over this, such a short gun is a howitzer, and its figures must be given.
  least_caliber: {value: 20, mark: assumed}  # They must also be given outside this limit and the next three.
  most_caliber: {value: 130, mark: assumed}
  least_velocity: {value: 350, mark: assumed}
  most_velocity: {value: 1500, mark: assumed}

# Blast at skirmish scale.
skirmish:
  ae0_radius: {value: 2, mark: rule}  # The radius of AE0, in MU.
  small_blast_damage: {value: 20, mark: rule}  # From this damage, a ranged weapon with no AE has the small radius.
  small_blast_radius: {value: 0.5, mark: rule}
  large_blast_damage: {value: 50, mark: rule}  # From this damage, it has the large radius.
  large_blast_radius: {value: 1, mark: rule}

# TV = (damage² + Base Range² + constant) ÷ divisor.
towed_gun:
  constant: {value: 87, mark: fitted}
  divisor: {value: 11, mark: fitted}

# The `combat` formula for vehicles. What is marked `fitted` here and in its ten tables is fitted to
# worth, by `python -m benchmarks.pricing fit`.
combat_formula:
  scale: {value: 1.33, mark: fitted}  # Multiplies the square root of firepower × endurance.
  haywire: {value: 1, mark: fitted}  # Multiplies what a hit on a vehicle scores.
  lingering: {value: 0.352, mark: fitted}  # For SB and Persistent: the share added for each point of margin past 1.
  least_firepower: {value: 0.01, mark: assumed}  # For any armed vehicle.
  immobile: {value: 0.603, mark: fitted}  # Multiplies the aim factor of a vehicle that cannot move.
  hits_only_when_still: {value: -6, mark: assumed}  # Such a vehicle keeps the whole aim factor up to this modifier.
  still_share: {value: 0.68, mark: assumed}  # Of its firepower, for effects that depend on its speed.
  least_still_defense: {value: -3, mark: assumed}  # The worst defense modifier that counts against an enemy who is advancing.
  one_crewman: {value: 0.913, mark: fitted}  # Multiplies the armor of a vehicle that one crew hit empties.
  one_weapon: {value: 0.934, mark: fitted}  # The same, for one that has only one weapon to lose.
  other_risks: {value: 0.093, mark: fitted}  # Added to the risk, so that nothing lasts for ever.

# How well a shot at a vehicle is aimed, by its modifier. It multiplies what a hit scores. Below the first row it is 0.
aim_factor:
  minus_8: {value: 0.016, mark: fitted}
  minus_7: {value: 0.171, mark: fitted}
  minus_6: {value: 0.411, mark: fitted}
  minus_5: {value: 0.758, mark: fitted}
  minus_4: {value: 1.07, mark: fitted}
  minus_3: {value: 1.5, mark: fitted}
  minus_2: {value: 1.66, mark: fitted}
  minus_1: {value: 1.79, mark: fitted}
  plus_0: {value: 1.97, mark: fitted}
  plus_1: {value: 1.97, mark: fitted}
  plus_2: {value: 1.97, mark: fitted}
  plus_3: {value: 1.97, mark: fitted}
  plus_4: {value: 2.03, mark: fitted}
  plus_5: {value: 2.03, mark: fitted}
  plus_6: {value: 2.03, mark: fitted}
  plus_7: {value: 2.04, mark: fitted}

# Roughly a hit's Margin of Success, by the same modifier.
hit_margin:
  minus_8: {value: 0.696, mark: fitted}
  minus_7: {value: 0.877, mark: fitted}
  minus_6: {value: 1.34, mark: fitted}
  minus_5: {value: 1.89, mark: fitted}
  minus_4: {value: 2.57, mark: fitted}
  minus_3: {value: 3.11, mark: fitted}
  minus_2: {value: 4, mark: fitted}
  minus_1: {value: 5.34, mark: fitted}
  plus_0: {value: 6.14, mark: fitted}
  plus_1: {value: 7, mark: fitted}
  plus_2: {value: 8.15, mark: fitted}
  plus_3: {value: 9.41, mark: fitted}
  plus_4: {value: 10, mark: fitted}
  plus_5: {value: 10, mark: fitted}
  plus_6: {value: 10.9, mark: fitted}
  plus_7: {value: 12.4, mark: fitted}

# The aim factor for a shot at infantry. Below the first row it is that row's, since men can fumble.
aim_at_infantry:
  minus_8: {value: 0.036, mark: fitted}
  minus_7: {value: 0.036, mark: fitted}
  minus_6: {value: 0.044, mark: fitted}
  minus_5: {value: 0.094, mark: fitted}
  minus_4: {value: 0.201, mark: fitted}
  minus_3: {value: 0.329, mark: fitted}
  minus_2: {value: 0.899, mark: fitted}
  minus_1: {value: 0.934, mark: fitted}
  plus_0: {value: 1.5, mark: fitted}
  plus_1: {value: 2.88, mark: fitted}
  plus_2: {value: 3.56, mark: fitted}
  plus_3: {value: 3.56, mark: fitted}
  plus_4: {value: 3.73, mark: fitted}
  plus_5: {value: 3.75, mark: fitted}
  plus_6: {value: 3.88, mark: fitted}
  plus_7: {value: 4.07, mark: fitted}

# The margin of a hit on infantry.
margin_on_infantry:
  minus_9: {value: 0, mark: rule}  # No roll of two dice is above 0.
  minus_8: {value: 0.034, mark: fitted}
  minus_7: {value: 0.084, mark: fitted}
  minus_6: {value: 0.33, mark: fitted}
  minus_5: {value: 0.682, mark: fitted}
  minus_4: {value: 0.815, mark: fitted}
  minus_3: {value: 1.51, mark: fitted}
  minus_2: {value: 2.56, mark: fitted}
  minus_1: {value: 2.57, mark: fitted}
  plus_0: {value: 2.77, mark: fitted}
  plus_1: {value: 3.39, mark: fitted}
  plus_2: {value: 4.91, mark: fitted}
  plus_3: {value: 6.53, mark: fitted}
  plus_4: {value: 7.09, mark: fitted}
  plus_5: {value: 8.62, mark: fitted}
  plus_6: {value: 10.3, mark: fitted}
  plus_7: {value: 10.9, mark: fitted}

# What a hit on a vehicle scores, by its damage. Between two rows it is in proportion.
damage_to_vehicles:
  at_2: {value: 0, mark: assumed}
  at_5: {value: 0.687, mark: fitted}
  at_10: {value: 9.85, mark: fitted}
  at_15: {value: 22.1, mark: fitted}
  at_20: {value: 36.8, mark: fitted}
  at_30: {value: 71.5, mark: fitted}
  at_45: {value: 119, mark: fitted}
  at_60: {value: 159, mark: fitted}
  at_90: {value: 192, mark: fitted}
  at_130: {value: 209, mark: fitted}

# The same, for a hit on infantry.
damage_to_infantry:
  at_0: {value: 0, mark: rule}
  at_10: {value: 8.03, mark: fitted}
  at_25: {value: 23.7, mark: fitted}
  at_45: {value: 34.5, mark: fitted}

# The same, for a weapon with AE and AI, which hits every man.
area_damage_to_infantry:
  at_0: {value: 0, mark: rule}
  at_1: {value: 11.8, mark: fitted}
  at_3: {value: 25.7, mark: fitted}
  at_6: {value: 35.1, mark: fitted}
  at_12: {value: 43.1, mark: fitted}
  at_25: {value: 43.1, mark: fitted}

# The risk of being put out of action, by armor. Between two rows it is in proportion.
armor_risk:
  at_1: {value: 42.2, mark: fitted}
  at_2: {value: 40.7, mark: fitted}
  at_4: {value: 31.1, mark: fitted}
  at_6: {value: 21.7, mark: fitted}
  at_8: {value: 15.7, mark: fitted}
  at_11: {value: 8.75, mark: fitted}
  at_14: {value: 5.25, mark: fitted}
  at_18: {value: 2.58, mark: fitted}
  at_23: {value: 1.22, mark: fitted}
  at_30: {value: 0.433, mark: fitted}
  at_40: {value: 0.102, mark: fitted}
  at_60: {value: 0.003, mark: fitted}
  at_100: {value: 0, mark: assumed}

# What that risk is multiplied by, by the modifier to its defense.
defense_exposure:
  minus_7: {value: 1.38, mark: fitted}
  minus_6: {value: 1.36, mark: fitted}
  minus_5: {value: 1.24, mark: fitted}
  minus_4: {value: 1.01, mark: fitted}
  minus_3: {value: 0.681, mark: fitted}
  minus_2: {value: 0.491, mark: fitted}
  minus_1: {value: 0.312, mark: fitted}
  plus_0: {value: 0.196, mark: fitted}
  plus_1: {value: 0.128, mark: fitted}
  plus_2: {value: 0.096, mark: fitted}
  plus_3: {value: 0.055, mark: fitted}
  plus_4: {value: 0.018, mark: fitted}

# What its armor is multiplied by first, by the same modifier: a good defense leaves less margin.
defense_protection:
  minus_7: {value: 0.967, mark: fitted}
  minus_6: {value: 0.967, mark: fitted}
  minus_5: {value: 0.994, mark: fitted}
  minus_4: {value: 1.03, mark: fitted}
  minus_3: {value: 1.14, mark: fitted}
  minus_2: {value: 1.22, mark: fitted}
  minus_1: {value: 1.27, mark: fitted}
  plus_0: {value: 1.32, mark: fitted}
  plus_1: {value: 1.82, mark: fitted}
  plus_2: {value: 1.82, mark: fitted}
  plus_3: {value: 2.33, mark: fitted}
  plus_4: {value: 2.56, mark: fitted}

# What the `combat` formula adds for all that a fight leaves out.
vehicle_extras:
  seat: {value: 0.2, mark: assumed}  # TV for each passenger.
  point: {value: 0.01, mark: assumed}  # The share of its price that each point adds.
  comms_km: {value: 10, mark: assumed}  # The km of range that make a point.
  sensors_km: {value: 1, mark: assumed}
  deployment_km: {value: 200, mark: assumed}
  most_points: {value: 5, mark: assumed}  # For any one of those three.
  trait_points: {value: 10, mark: assumed}  # For each 1 by which a trait's `cost` is above 1.
  flaw_share: {value: 0.5, mark: assumed}  # The most of the other points that flaws can take off.

# The share of the risk to a vehicle that comes from each sort of enemy in each range band. It prices
# effects that depend on those. These are about the averages in worth's fights, for the library's vehicles.
incoming_fire:
  vehicles_at_point_blank: {value: 0.04, mark: assumed}
  vehicles_at_short: {value: 0.15, mark: assumed}
  vehicles_at_medium: {value: 0.22, mark: assumed}
  vehicles_at_long: {value: 0.25, mark: assumed}
  vehicles_at_extreme: {value: 0.1, mark: assumed}
  infantry_at_point_blank: {value: 0.03, mark: assumed}
  infantry_at_short: {value: 0.001, mark: assumed}
  infantry_at_medium: {value: 0.06, mark: assumed}
  infantry_at_long: {value: 0.06, mark: assumed}
  infantry_at_extreme: {value: 0.09, mark: assumed}

# The points for each +1 of an effect, where its record states no price. The first three are the book's
# points for Crack Shot, Sixth Sense and Two Fisted.
effect_points:
  attack: {value: 2, mark: assumed}
  defense: {value: 1, mark: assumed}
  actions: {value: 2, mark: assumed}
  armor: {value: 1, mark: assumed}
  movement: {value: 1, mark: assumed}
  detection: {value: 1, mark: assumed}
  each_limit: {value: 0.5, mark: assumed}  # Multiplies the points, for each limit that the effect has.

# The share of its bearers' cost that each +1 adds, for equipment that states no price. The first three
# are about what they add to a rifle squad's worth.
equipment_effects:
  attack: {value: 0.25, mark: assumed}
  defense: {value: 0.25, mark: assumed}
  actions: {value: 0.1, mark: assumed}
  movement: {value: 0.25, mark: assumed}
  detection: {value: 0.05, mark: assumed}
  each_limit: {value: 0.5, mark: assumed}

# The `silhouette` formula for vehicles, with the two groups after it.
vehicle_estimate:
  range_exponent: {value: 2, mark: fitted}  # The power that Base Range is raised to.
  misc_weight: {value: 0.1, mark: fitted}  # Multiplies the misc score.
  burst_divisor: {value: 2, mark: assumed}  # Divides the damage in a burst.
  ammo_divisor: {value: 250, mark: assumed}  # Rounds that cost as much as the weapon's core.
  thrown_divisor: {value: 20, mark: assumed}  # The same, for thrown weapons.
  top_speed_divisor: {value: 25, mark: assumed}  # Divides the fastest Top speed, in kph.
  other_speed_divisor: {value: 6, mark: assumed}  # Divides any other Top speed.
  comms_divisor: {value: 10, mark: assumed}  # Divides the radio's range, in km.
  sensor_divisor: {value: 2, mark: assumed}  # Divides the sensors' range.
  deployment_divisor: {value: 50, mark: assumed}  # Divides the Deployment Range.
  divisor: {value: 3, mark: assumed}  # Divides the sum of the three scores.
  # These change nothing as they stand. A calibration or a house rule can move them.
  offense_weight: {value: 1, mark: assumed}  # Multiplies the offense score.
  turret_arc: {value: 1, mark: assumed}  # Multiplies a weapon in a turret, against one with a 180° arc.
  fixed_arc: {value: 1, mark: assumed}  # The same, for a Fixed Forward weapon.
  belt_weight: {value: 1, mark: assumed}  # Multiplies the rounds of a machine gun: a weapon with ROF and AI.
  reinforced_armor: {value: 0, mark: assumed}  # The armor that each point of Reinforced Armor counts as.

# The multiplier for Accuracy or Maneuver n: base ÷ (base − n) up to 0.
handling:
  base: {value: 2, mark: assumed}
  plus_1: {value: 1.5, mark: assumed}
  plus_2: {value: 3, mark: assumed}
  plus_3: {value: 9, mark: assumed}

# The multiplier for Fire Control n: base ÷ (base − n) up to 0.
targeting:
  base: {value: 1, mark: assumed}
  plus_1: {value: 2, mark: assumed}
  plus_2: {value: 6, mark: assumed}
  plus_3: {value: 24, mark: assumed}

# The scenario generator.
scenario:
  small_game: {value: 2000, mark: rule}  # Up to this TV, bids go by the smaller step.
  major_win: {value: 2, mark: assumed}  # VP if only your mission is met.
  minor_win: {value: 1, mark: assumed}  # VP each, if both are.

# What follows each battle of a campaign.
campaign:
  salvage: {value: 5, mark: rule}  # What salvage is rolled against.
  field_bonus: {value: 1, mark: rule}  # To salvage, for full control of the field.
  heavy_repair: {value: 2, mark: rule}  # Repair points that clear a Heavy hit. A Light one takes 1.
  repair_figure: {value: 2, mark: assumed}  # Which of a pair in `availability` is for repair. The other is for supply.
  recruit_tv: {value: 4, mark: rule}  # TV for each point of a recruitment or reinforcement roll.
  spare_rolls: {value: 2, mark: rule}  # Reinforcement and redeployment rolls in a whole campaign.
  redeployment: {value: 5, mark: assumed}  # What a redeployment roll needs.
  tv_per_vp: {value: 20, mark: rule}  # The TV that a victory point buys.
  new_hero: {value: 10, mark: rule}  # What a roll for a new hero must beat, at first.
  connections: {value: 1, mark: rule}  # What a hero with Supply Connections adds.
  supply: {value: 5, mark: rule}  # What a supply roll needs.
  trucks: {value: 5, mark: rule}  # Cargo vehicles for each +1 to supply.
  truck_bonus: {value: 2, mark: rule}  # The most that they can add.
  extra_supplies: {value: 1, mark: rule}  # The percentage of the TV that a point of Extra Supplies costs.
  sparing: {value: 2, mark: rule}  # Extra Supplies that spare vehicles or infantry one failure.
  healing: {value: 1, mark: rule}  # Points that a wounded man regains.
  hero_healing: {value: 2, mark: rule}  # The same for a hero, in supply.
  percent_per_vp: {value: 10, mark: rule}  # The percentage of its TV that a Command must keep for each last VP.
