"""Plays a compiled game. It knows nothing of YAML, of the rules language, or of any one game.

The compiler in `ruleset` hands over a `Program`, which is plain data: functions in a small
intermediate representation (IR), the layout of the state, and the names of things. A state is one
array of integers, so it is cheap to copy, compare and hash.

- `ir/` defines the IR, the `Program`, and the topologies of boards.
- `runtime/` has the routines that all games share, such as shuffling and tree search. They are
  written in a subset of Python.
- `linker/` translates those routines into IR, and joins them to the game's own functions.
- `backends/` turns the linked IR into Python source or, through LLVM, into machine code. Both start
  from the same IR, which is why the two engines play the same games.
- `execute/` gives that code its memory and calls it, to list moves, play one, or run a batch.
- `decode/` turns the resulting integers back into names: views, move texts and the log.

This package never imports `ruleset`, and `lint-imports` checks that. So whatever the engine needs
to know about a game has to be in the `Program`.
"""

from interpreter.moved import keep_importable

keep_importable(
    {
        "interpreter.backends.shortcut": "interpreter.backends.llvm.cpython_fastcall",
        "interpreter.driven": "interpreter.execute.explicit_chance",
        "interpreter.runtime.concealment": "interpreter.runtime.rules.concealment",
        "interpreter.runtime.observe": "interpreter.runtime.batch.observe",
        "interpreter.runtime.repair": "interpreter.runtime.resampling.repair",
        "interpreter.runtime.search": "interpreter.runtime.mcts.search",
        "interpreter.translate": "interpreter.linker.translate",
    }
)
