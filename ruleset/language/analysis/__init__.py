"""Answers questions about the typed tree without running it.

The compiler asks whether an optimisation is safe, and `validate` asks whether a rule can ever hold
or gives a secret away. Both need the same facts about the code, so those are worked out here. No
module here reports an error: the caller decides what an answer means.

An exact answer would often need the game to be played, so the analyses are conservative. For
example, `cannot_fault` says no when it is unsure, and `Places` may list a zone that an item never
reaches. They learn about ops from the records in `typed.ops`.

    evaluation.py        the value of an expression that reads nothing which can change
    summaries.py         what an expression depends on, and how much work it can be
    call_graph.py        which functions and actions lead to which, and where they form cycles
    effects.py           completes the effects of calls that were checked before their callees
    purity.py            which expressions may be evaluated earlier, later or less often
    reads_and_writes.py  whether some statements can change the value of a condition
    places.py            which zones an expression may refer to
    tracing.py           which hidden zones and vars an expression reads
    secret_picks.py      which statements of a secret action would give its picks away
"""
