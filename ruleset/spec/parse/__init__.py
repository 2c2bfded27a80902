"""Parses YAML and sheets into one kind of tree: `Mapping`, `Sequence` and `Text`, with places.

`yaml_tree` builds the tree from PyYAML's events. `sheets` reads a spreadsheet into the entries that
the same list would have in YAML, so that later stages need not know which was used. `recovery`
reads what it can of a file that is not valid YAML, for the resolver.

A mistake that leaves the layout of a file in doubt is raised. Any other goes to an
`ErrorCollector` (`error_collector`), which every later check shares.
"""
