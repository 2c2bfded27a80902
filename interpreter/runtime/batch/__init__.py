"""Plays and records many games without returning to Python after each move.

`random_games` is the loop that plays games between random bots. `observe` takes the notes from
which `ruleset.lab` makes a full report, on those games or on games that other bots have played.
"""
