"""The data that the checker produces and that every later stage reads.

There are two parts. The `World` lists the things in one setting of a game, and numbers them. The
typed tree is the game's code, with each name replaced by what it means. Every single value in that
tree is an integer: a player is a seat, an item or a zone is an index into the world, and an enum's
value is a symbol's number. Only the `Type` says which of these an integer is.

The tree has few kinds of node. Nearly all operators and built-ins are an `Apply` or a `Do` with
the name of an op, and the facts about each op are in one table. So an analysis needs no new case
when a built-in is added. Nodes compare by identity, which lets them be the keys of a dict.

    types.py        static types, with their bounds, and how two of them combine
    world.py        enums, items, zones, boards, attrs and vars
    nodes.py        the nodes of the typed tree, and functions that build and walk it
    base.py         `Expr` and `Const`, kept apart so that `world` need not import `nodes`
    ops.py          what each op reads and writes, and whether it can fault
    definitions.py  defines, effects and formulas that are parsed but not yet typed
    scope.py        the local names at one point in the code
    size.py         the error for rules that are too large
"""
