"""The checks of `validate` that read a spec and play no game.

They add to what the checker reports, and most of what they find is a warning: the spec compiles,
but probably does not mean what its author wanted. Each works from the stage that knows the answer.

- `unused` and `renames` ask the resolver which names are used, so they hold for all params.
  `renames` also runs on a spec that has errors, to blame a misspelt declaration and not its uses.
- `flow` looks in the phase graph for loops with no way out and for phases that are never reached.
- `secrecy` traces what each rule reads, to find those that give away something hidden.
- `presentation` checks the look and the translations against the compiled game.
"""
