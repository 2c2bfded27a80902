"""Runs the tests that a spec has in its `tests` section.

A test arranges a position, plays some moves, and checks the result. It runs on a `Probe`, which is
the game compiled with instrumentation: that takes the test's fixed dice, and records which rules
fire.

- `checking` checks a test's names and types without playing. It comes first, because a misspelt
  move would otherwise pass a test that expects it to be illegal.
- `runner` plays the tests, and says why each failing one fails.
- `coverage` reports the rules that never fired. `validate` uses it for its random games too.
"""
