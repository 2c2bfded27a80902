"""Writes the code that finds and makes an action's moves.

A move is an action with a value for each of its picks, and is stored as one integer, its code.
Legal moves are listed by nested loops, one for each pick, with each condition tested in the
outermost loop that can test it. A random playout needs only one move, so it draws candidates until
one is legal, which is usually much faster than listing them all.

- `actions.py` writes the functions that list an action's moves, make one, and explain a refusal.
- `move_codes.py` converts between a move's picks and its code.
- `duplicate_moves.py` makes sure that moves which differ only in identical items are offered once.
- `random_moves.py` writes the functions that draw one legal move.
- `candidates.py` numbers the values that one pick can be drawn from, and `random_subsets.py` the
  subsets.
"""
