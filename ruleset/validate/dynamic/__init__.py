"""Finds faults by playing random games, as a fuzzer does.

- `fuzzing` plays the games, tests the spec's assertions after every move, and shrinks a game that
  fails to a short one with the same fault.
- `leaks` checks, at some decisions, that what a seat is shown does not depend on what it cannot
  see.
- `steering` plays coverage-guided games, to reach rules that uniform play misses.
- `sampling` divides the many games among processes.

Every budget is counted in the engine's steps, and never in seconds. So every machine plays the same
games and reports the same faults.
"""
