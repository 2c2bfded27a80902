"""Joins a game's IR to the runtime's, to make a `Unit` that a back end can compile.

The runtime is written once, in a subset of Python, and is translated to IR for each game. The
game's sizes and the flags of the run are constants by then, so the code that they rule out is left
out. A random playout, for example, has no code to keep a log. Only the functions that the entry
points can reach are included, which keeps compiles short.

- `link.py` follows the calls from the entry points, and applies the flags.
- `translate.py` turns one function of the runtime into IR.
"""
