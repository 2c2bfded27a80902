"""Plays many games, or many lines of one, and counts what happens."""
