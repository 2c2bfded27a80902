"""The objects that every part of the compiler works with.

One `Lowering` is passed through the whole compiler, and collects the IR. It finds the code for each
kind of node in tables that the other packages fill in, so this package imports none of them. All
memory is allocated while compiling, which is why a state is one array of a fixed size.

- `lowering.py` has `Lowering`, its tables, and the limits on the size of the code.
- `layout.py` gives each var, zone and counter its slots in the state.
- `clue_layout.py` adds the slots and tables for the items that can be seen in part.
- `folding.py` works out before play whatever cannot change, and `repeats.py` finds the work that
  one expression would do twice.
- `frames.py` gives each function its work arrays, and slots for what it keeps across a decision.
- `drafts.py` has the unfinished nodes of the phase graph, and the statements that join them.
- `blanks.py` finds the item to blame for a `none`.
- `tracing.py` reports each line as it runs, for the debugger.
- `probes.py` adds the coverage marks and the fixed dice that `validate` and `test` use.
"""
