"""The language server, which docs/tools.md describes for designers.

Only `server` and `protocol` know the Language Server Protocol. The rest work with files, `Region`s
and `Symbol`s, and rest on the resolver, which gives an answer even for text that is wrong.

- `project` holds the text that is not yet saved, and finds the specs that use a file.
- `analysis` is what is known of one spec at one moment: its index, its types and its diagnostics.
- `completion`, `hover`, `outline`, `colours` and `references` each answer one kind of request, and
  `renaming` builds on the last. `keys` reads the JSON Schema, and `manual` the docs.
- `checking` keeps the diagnostics up to date.
- `background` runs the tests and the playouts in another process, which a later save can kill.
"""
