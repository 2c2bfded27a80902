"""Writes a first spec, for `ruleset new`.

`plain` copies the starter game. `from_cards` writes a game around a designer's own sheet, in these
steps:

1. `sources` opens the file, and guesses at its encoding or its tabs.
2. `outline` finds the header, the column of names, and the rows that are not cards.
3. `attrs` guesses at each column's type. A column that is in any doubt is `text`.
4. `drafting` writes the spec, with each guess where the designer can correct it.

`from_cards` then loads the draft, and makes `text` of any column that the loader refuses.
`vocabulary` has the headings that the guesses go by.
"""

from ruleset.starter.plain import write_starter

__all__ = ["write_starter"]
