"""Judges a spec's goals, such as `max(win_share) < 55%`, by playing games.

A figure that is measured from games is uncertain, so a goal has three verdicts: passed, failed or
unclear. `bounds` evaluates the condition with interval arithmetic, on each figure's confidence
interval. The goal passes only if the condition holds everywhere in those intervals, and fails only
if it holds nowhere. `judging` reads the goals and gives the verdicts, and `checks` turns them into
diagnostics for `validate` and `test`.
"""
