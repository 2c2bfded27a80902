"""Plays a compiled `Program`. Knows nothing of YAML, of the language, or of any game."""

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
