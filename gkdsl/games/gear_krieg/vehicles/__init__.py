"""Vehicles and towed guns."""
