"""The questions that the lab answers, with one module for each command.

`simulate` measures one game, `compare` two versions of it, and `sweep` a grid of params, which
`grid` reads. Each takes a `Lab` to play on, and returns an `Outcome` that holds its report. `skill`
adds to `simulate` what a stronger bot gains. `perft` needs no lab: it counts move sequences.
"""
