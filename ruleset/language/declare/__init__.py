"""Builds the `World` from a spec's params and `components`.

The world is a numbered list of everything in one setting of a game: its enums, zones, boards, items
and vars. Sizes and starting values can be expressions of the params and the number of players, so
they are evaluated here. After this stage they are constants, which is what lets the state be an
array of fixed size.

`components.py` sets the order, so that each declaration can refer to those before it: zones,
boards, items, the vars and attrs of items and cells, and last the game's own vars. `boards.py`,
`items.py`, `attrs.py` and `variables.py` each read one kind of declaration, and `changes.py`
applies the changes to single items. `topologies.py` and `links.py` read the shape of a board, and
`outlines.py` that of a tile. `abilities.py` comes last, and declares events and stats.

Each declaration is read inside `checker.attempt`. If it has a mistake, that is recorded and the
next declaration is still read. `attempt` is also given the names that would have been declared, so
that their uses are not reported as further mistakes.
"""
