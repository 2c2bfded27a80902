"""Presents the lab's reports: in a terminal, as Markdown, or as an HTML page with charts.

A report is the data that `--json` prints. This package reads only that data, and never a game, so
every format shows the same figures.

Presenting takes two steps. First the report becomes a `Layout`, which holds plain sentences and
tables with no markup. `tables.py` does that for `simulate`, `comparisons.py` for `compare` and
`sweep`, and `card_worth.py`, `tournaments.py` and `tuning.py` for the other three commands. Then
the terminal, `markdown.py` or `page.py` writes the layout. Each format does its own escaping, so
that a name from a spec always stays text.

Only the page has charts. `charts.py` chooses those of the first three commands, and `plots.py`
draws them all. Matplotlib is slow to import, so those two are imported only for a page.
"""
