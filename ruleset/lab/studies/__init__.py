"""The questions that the lab answers, with one module for each command.

Each takes a `Lab` to play on, and returns an `Outcome` that holds its report.

- `simulate` measures one game. `skill` adds what a stronger bot gains.
- `compare` measures two versions of it. `edits` says how they differ.
- `sweep` measures a grid of params, which `grid` reads.
- `bot_check` says, for those three, whether their bots can be believed.
- `cards` measures each card's worth.
- `tournament` plays bots against each other. `habits` tells what a trained one does.
- `tune` reports the smallest change that meets the goals. `tuner` searches the `knobs` for it, by
  playing `trials` and fitting a `surrogate` model to them.

`perft` needs no lab: it counts move sequences.
"""
