"""The two formulas that estimate a vehicle's Threat Value."""
