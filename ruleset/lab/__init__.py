"""Plays many games with bots, and measures how a game is balanced.

The layers, from the top:

- `studies` has a module for each command, such as `simulate`, `cards` and `tune`.
- `goals` judges a spec's `goals` by the figures of a batch.
- `run` plays batches of games, in this process, on all cores or on a cluster.
- `measure` turns the games into figures, with confidence intervals.

A study returns its report as plain data that is ready for JSON. `ruleset.reports` lays that out as
tables and charts, so nothing here prints. A report depends only on the spec, the bots, the seed and
the number of games, and never on how many workers played them.
"""
