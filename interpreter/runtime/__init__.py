"""The engine's own routines, which are the same for every game.

The compiler writes IR for a game's rules. That IR calls these routines to move an item, roll a die
or pass the turn. Batches and searches work the other way round: they are routines here that call
the game's IR.

- `rules/` has what a game needs in order to be played: zones, turns, random numbers, and what each
  seat knows.
- `resampling/` deals again everything that one seat cannot see.
- `mcts/` has the search behind the `greedy` and `mcts` bots.
- `network/` runs a trained bot, and plays the games that train it.
- `batch/` plays many random games in one call, and takes notes on games for a report.
- `memory.py` declares `m`, through which all of them reach the state, the game's tables, work
  space, and the functions that the compiler writes.

These functions are not run as Python during play. `linker/translate.py` reads their source and
turns it into IR, so one copy serves both back ends, and mypy can still check it. They must
therefore keep to a subset of Python:

- Values are integers that fit in 64 bits. An argument that is annotated `Ints` is an array.
- The statements are assignment, `if`, `while`, `for` over `range(stop)` or `range(start, stop)`,
  `break` and `return`. The test of a `while` cannot call a function.
- An assignment has one target, and Python's built-in functions cannot be called.
- There is no unary minus, so write `0 - x`. `and`, `or` and `not` give 0 or 1.
- The functions of `interpreter.ir.vectors` can be called, and work on whole arrays.
- There is no recursion, and nothing is allocated. Work arrays are declared in `memory.py`.

Module constants, and the constants in `m`, are folded during translation. So `if m.tracking:` costs
nothing where tracking is off.
"""
