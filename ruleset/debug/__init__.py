"""The debugger, which docs/debugging.md describes for designers.

A game is never paused. Each move is played whole while its lines are recorded, each with a copy of
the state, and the debugger then walks through the record. So stepping back is as easy as stepping
on, and nothing that the user does can change how the game goes.

- `recording` compiles the game with tracing, and records one move.
- `timeline` keeps the moves, and the place among their lines at which the user stands.
- `opening` makes the timeline of a new game, a saved game or a test.
- `explaining` says what a line changed, which line last changed a value, and what modifies it.
- `breakpoints` finds the next place at which to stop.
- `commands` reads the user's commands and prints the answers.
"""
