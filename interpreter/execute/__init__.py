"""Runs a compiled `Program`. This is the side of the interpreter that `ruleset` calls.

Each use of a program has its own subclass of `runner.Runner`. A runner links only the functions
that its use needs, and loads them into a back end on its first call. So a random playout pays
nothing for events or knowledge, and a game that never searches never compiles the search.

- `machine.Machine` plays one move at a time, and tracks what each seat knows.
- `explicit_chance.DrivenMachine` does so with the caller's own outcome for each random draw.
- `playouts.Playouts` plays batches of random games without returning to Python, and `observer`
  takes notes on games for the lab.
- `choosers` has the built-in bots.

A runner has one block of working memory, so a lock lets in one call at a time. `seeds` derives the
seeds of a batch's games and of bots.
"""
