"""Decides how a game is shown to people, in a form that the terminal and the browser share.

There are two halves. The first is words: `words` gives the engine's phrases and the spec's names in
one language, `templates` fills their blanks, and `narration` chooses which events to tell.
`glossary` looks up the spec's `words`, `result` words the end of a game, and `card_names` has the
names that were typed for the items. `prompts` and `prices` word a move while it is being chosen,
from the values that `move_formulas` works out.

The second is the spec's `look`, which the module `look` reads. A style is a stack of layers, and
each layer can have a condition and captions in the rules language. `styles` checks those, and
refuses any that could show something hidden. `faces` evaluates them in a position, to give each
item or cell a `Face`, which also has its texts from `printing` and its stats from `stats`. `paint`
parses colours and pictures, `placing` lays out a board's sites, and `outlines` draws shapes and
tiles. `surfaces` lists the parts of each board,
`arrangement` reads where the zones lie, and `counters` finds what each counter runs up to.

A look is compiled apart from the rules and only reads the state, so it cannot change a game.
"""
