"""Presents the lab's reports: in a terminal, as Markdown, or as an HTML page with charts.

A report is the data that `--json` prints. This package reads only that data, and never a game, so
every format shows the same figures.

Presenting takes two steps. First `tables.py` (for `simulate`) or `comparisons.py` (for `compare`
and `sweep`) turns the report into a `Layout`, which holds plain sentences and tables with no
markup. Then the terminal, `markdown.py` or `page.py` writes the layout. Each format does its own
escaping, so that a name from a spec always stays text.

Only the page has charts. `charts.py` decides which ones a report gets, and `plots.py` draws them.
Matplotlib is slow to import, so those two modules are imported only when a page is written.
"""
