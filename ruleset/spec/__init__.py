"""Reads a spec's files into a checked model, in which every piece of text knows its place.

This is the first stage. It checks the shape of a spec and gives no meaning to its code, which
`ruleset.language` does next. Each subpackage builds on those before it:

1. `text` turns bytes into characters, and has the strings that remember where they were written.
2. `parse` turns YAML and sheets into one kind of tree, and collects the mistakes that it finds.
3. `model` says which keys a spec may have, and checks a tree against that.
4. `load` finds the files, lays a variant over its bases, and gives the `Document`.

Two decisions run through all of it. Every scalar stays a `Text`, exactly as it was typed, so that
YAML cannot turn `no` into false, and any later stage can point at the right line and column. And a
mistake does not stop the reading: the faulty part is left out and the rest is checked, so that one
run reports every independent mistake.
"""
