"""Turns checked rules into a `Program`, which the `interpreter` package plays.

The checker hands over a typed tree. The compiler lowers that tree, which means that it rewrites it
as IR: loops, branches and calls over integers. Play has to stop whenever a player decides, so the
IR is then cut at each decision into the nodes of the phase graph. A paused game is thus a node
number and some slots in the state, with no Python stack to copy or save.

- `build.py` runs the steps in order. Start reading there.
- `core/` has what all the steps share: the `Lowering` object and the layout of the state.
- `lower/` lowers expressions, statements and calls.
- `bitboards/` lowers collections of cells to bit operations, where that is possible.
- `moves/` writes the functions that list, draw, make and explain an action's moves.
- `graph/` writes the phases and the decisions, and cuts them into the phase graph.
- `hooks/` writes the functions through which bots, resampling and `validate` consult the rules.

Most functions here take a `Lowering` named `out`, and add IR to it. Where a docstring says that a
function "writes" a test or a loop, that test or loop runs later, during play.
"""

# Importing these modules registers their functions in the tables of `core/lowering.py`.
from ruleset.compiler.graph import decisions
from ruleset.compiler.lower import (
    aggregates,
    calls,
    collections,
    concealment,
    connection,
    creating,
    geometry,
    groups,
    repetitions,
    reveals,
    scalars,
    statements,
)

__all__ = [
    "aggregates",
    "calls",
    "collections",
    "concealment",
    "connection",
    "creating",
    "decisions",
    "geometry",
    "groups",
    "repetitions",
    "reveals",
    "scalars",
    "statements",
]
