"""Lowers each kind of expression and statement of the typed tree to IR.

A function here registers itself with `@lowers(TABLE, key)`, where the key is an op's name or a
node's class. The table says what the function produces: `SCALARS` a single value, `STREAMS` a loop
over a collection, `BUFFERS` a collection in an array, and `STATEMENTS` only code. A collection
needs just one of its two forms, since `Lowering` converts between them. Loops are preferred, as
they need no memory.

- `scalars.py` lowers the operators and built-ins that work on single values.
- `collections.py` lowers lists, ranges, the items of a zone, and comprehensions.
- `aggregates.py` lowers the built-ins that consume a collection, such as `count` and `best`.
- `subsets.py` lowers `subsets`, and `groups.py` the other collections of collections.
- `geometry.py` lowers the built-ins that move across a board, and `connection.py` those that ask
  about groups, rings and trails.
- `laying.py` lowers placements, with `shapes.py` and `tiles.py`, which share `poses.py`.
- `repetitions.py` lowers `position` and `repetitions`.
- `statements.py` lowers the statements, except for `let` and decisions, which are in `graph/`.
- `reveals.py` lowers `reveal`.
- `concealment.py` lowers the statements that could give away a secret pick.
- `abilities.py` lowers the queue of triggers and the other ops of abilities, `holders.py` the
  search for the items that have them, `lasting.py` the end of changes, and `creating.py` `create`.
- `calls.py` lowers defines, effects and formulas, and the calls to them.
- `routines.py` has the calling convention for the functions that can pause for a decision.
"""
