"""Writes the hooks: the functions that game-independent code calls to consult the rules.

The runtime is the same for all games, yet tree search must score a position, and resampling must
know which deals are allowed. So the compiler writes a function with a fixed name for each such
need, and the runtime calls it as `m.<name>(...)`.

- `evaluation.py` writes the hooks that score a position, for bots and reports.
- `resampling.py` writes the hooks that help to guess what a player cannot see.
- `audit.py` writes the hook that tests `holds` and invariants, for `validate` and `test`.
"""
