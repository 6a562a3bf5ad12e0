"""Pairings, standings, and getting scheduled matches played."""
