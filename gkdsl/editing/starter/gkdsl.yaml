# This project's settings. Every line is optional.
format: 1
name: "My project"  # BattleScribe ids come from this, so settle it before you share files
revision: 1  # raise it each time that you share them

# Other projects whose records you can use: their folders, or zips of them.
# uses: [../finland]

print:
  paper: a4  # or letter
  card: index  # or tarot, poker, photo, a6, or a size in mm such as 120x80
  duplex: none  # long-edge, short-edge or fold prints the backs too

# House rules override any coefficient. For example:
#
# gear_krieg:
#   vehicle_estimate:
#     misc_weight: 0.2
