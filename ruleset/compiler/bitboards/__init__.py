"""Compiles collections of cells as bitboards: sets of cells, with one bit for each cell of a board.

A rule such as "count the empty cells along this ray" would otherwise be a loop. With bitboards it
is a table look-up, an `and` and a population count. This is only an optimisation, and a spec never
asks for it. Wherever it does not apply, the compiler writes the loop.

- `occupancy.py` keeps bitboards of the filled cells, and of each player's cells, in the state.
- `flooding.py` steps from all the cells of a bitboard at once, and writes flood fills.
- `cell_tests.py` turns a condition on one cell into the bitboard of all the cells that pass it.
- `cell_sets.py` turns a collection, such as a ray, a region or a filtered board, into a bitboard.

The work is done in two steps. Planning looks at an expression and writes no code. It returns None
if any part cannot be a bitboard, and otherwise a function that writes the code. So the compiler can
try a bitboard first and fall back to the loop, with nothing to undo.

A bitboard must behave like the loop that it replaces. A condition that could fault is therefore not
evaluated for all cells at once, and each plan records whether the collection's order is the order
of the bits.
"""
