"""Squads, heroes and what they carry."""
