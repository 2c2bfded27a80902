"""The engine's own routines, written once for both back ends.

These modules are Python that `linker/translate.py` turns into IR, so they keep to a subset:
functions over ints and `Ints`, `if`, `while`, `for` over `range`, `break` and `return`. Results
must fit in 64 bits, and `and`, `or` and `not` give 0 or 1. `m` is the program's memory.
"""
