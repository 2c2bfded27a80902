"""Joins the compiler to the interpreter: a compiled game, and a game in progress.

`ruleset.api` is what users see, and it promises to stay the same. The rest of Ruleset needs more
than that, such as the typed rules, the raw state and the runners. This package holds those parts
under plain names, and is free to change. Any `Game` gives its own as `game.compiled`.

- `compiled`: `CompiledGame` is one spec, compiled for one number of players and one value of each
  param. It owns the runners, which each link and compile their part of the program on first use.
- `playthrough`: `Playthrough` is the position of one game and the moves that led to it.
- `probe`: `Probe` is a compiled game with instrumentation, for `validate` and `test`.
- `policy`: chooses between the Python and native engines, and how hard the native one optimises.
  No other module of `ruleset` makes that choice.
- `faults`: turns the interpreter's faults into the errors that users see.
- `seeds`: makes and checks the seeds that users give.
"""
