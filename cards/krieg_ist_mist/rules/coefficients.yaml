# A project's gkdsl.yaml can override this.

modifiers:
  cap: {value: 2, mark: rule}  # The most that the chart's modifiers can add up to, either way.
