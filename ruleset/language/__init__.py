"""Gives a spec its meaning: parses its code, resolves names, and infers types and effects.

`rules.check` is the way in. It takes a loaded spec and one setting, which is a number of players
and a value for each param. It returns the `Rules`, a typed tree that the compiler and `validate`
work from. A spec is checked again for each setting, because the setting decides how many zones,
cells and items there are. Knowing those numbers gives every collection a fixed greatest size.

    syntax/     parses the code inside a spec's strings
    typed/      defines the types, the typed tree, and the `World` of numbered components
    analysis/   answers questions about a typed tree, such as what it reads and writes
    check/      turns parsed code into the typed tree, and reports its mistakes
    declare/    builds the `World` from the params and `components`
    rules.py    runs `declare` and `check` over each section of a spec

Each of these imports only those that are listed before it. `declare` runs first but depends on
`check`, because a declaration can hold an expression, as in `copies: 2 * count(players)`.

`resolve/` is a separate pass, which finds where each name is defined and used. It needs no setting,
and it works on a spec that has mistakes.
"""
