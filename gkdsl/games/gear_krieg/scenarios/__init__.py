"""The scenario generator: one game for two sides, their budgets, and their briefings."""
