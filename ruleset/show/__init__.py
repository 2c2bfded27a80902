"""Decides how a game is shown to people, in a form that the terminal and the browser share.

There are two halves. The first is words: `words` gives the engine's phrases and the spec's names in
one language, `templates` fills their blanks, and `narration` chooses which events to tell.
`card_names` has the names that were typed for the items, and reads them back as ids.

The second is the spec's `look`, which the module `look` reads. A style is a stack of layers, and
each layer can have a condition and captions in the rules language. `styles` checks those, and
refuses any that could show something hidden. `faces` evaluates them in a position, to give each
item or cell a `Face`, which also has its texts from `printing` and its stats from `stats`. `paint`
parses colours and pictures, `placing` lays out a board's sites, and `outlines` draws shapes and
tiles.

A look is compiled apart from the rules and only reads the state, so it cannot change a game.
"""
