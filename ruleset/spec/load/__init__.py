"""Puts a whole spec together from its files.

A `Document` (`document`) merges a spec with its bases and reads in its sheets (`lists`). It opens
no file itself, but asks a `fetch` function for each. So the same code reads a spec from disk
(`files`), from a git revision (`revisions`), or from the texts inside a saved game. `files` refuses
any path outside the spec's project, which makes a stranger's spec safe to load. `watching` waits
for the files to change.
"""
