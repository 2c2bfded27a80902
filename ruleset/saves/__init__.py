"""Saved games: their format, and playing one again."""
