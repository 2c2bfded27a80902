"""The characters of a spec, and the places where they were written.

A `Source` is one file. A `Text` is a `str` that also knows its place in a source, and a `Span` is
a stretch of a `Text`. Later stages keep these in place of plain strings, so whatever finds a
mistake can make the diagnostic from the text that it has in hand.

- `source` has those three classes. It maps an offset in a value back to the file, through quotes,
  escapes and folded lines.
- `decode` reads bytes, and refuses the invisible characters that would change a spec's meaning.
- `names` says what a name or a number looks like in any script, and how names are compared.
- `quoting` writes the advice for a value that YAML misreads.
"""
