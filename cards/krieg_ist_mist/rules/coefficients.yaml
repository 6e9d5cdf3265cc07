# A project's gkdsl.yaml can override this.

modifiers:
  cap: {value: 2, mark: rule}  # The most that the chart's modifiers can add up to, either way.

command:
  reach: {value: 400, mark: rule}  # Cards beyond this many mm from their HQ need a roll.
  limit: {value: 800, mark: rule}  # Beyond this, a failed roll allows only direct fire.
