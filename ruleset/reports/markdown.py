"""Writes a layout as GitHub's Markdown, for a pull request."""

import re
from collections.abc import Iterable, Iterator

from ruleset.diagnostics import printable
from ruleset.reports.tables import Layout, ReportTable

# Characters that GitHub reads as markup or as a formula.
SPECIAL = re.compile(r"[\\`*\[\]<>|~&$!]|(?<![^\W_])_|_(?![^\W_])|^[-+=](?!\d)|(?<=^\d)[.)] ")
# These would make a mention, a link or an emoji. A word joiner after them prevents that.
NOTIFYING = re.compile(r"[@#]|:(?=//|\w+:)|(?<=www)\.")
WORD_JOINER = "&#8288;"


def escaped(words: str) -> str:
    plain = SPECIAL.sub(lambda found: "\\" + found[0], printable(words).strip())
    return NOTIFYING.sub(lambda found: "\\" + found[0] + WORD_JOINER, plain)


def markdown(layout: Layout, folded: str = "") -> str:
    """Writes the layout. If `folded` is given, the tables are collapsed under that caption."""
    parts = [f"### {escaped(layout.title)}", "  \n".join(map(escaped, layout.lines))]
    parts.append("\n".join(f"- {escaped(sentence)}" for sentence in layout.findings))
    details = [part for table in layout.tables for part in _table(table)]
    details += map(escaped, layout.notes)
    parts += (
        [f"<details><summary>{folded}</summary>", *details, "</details>"] if folded else details
    )
    return "\n\n".join(filter(None, parts))


def _table(table: ReportTable) -> Iterator[str]:
    def line(cells: Iterable[str]) -> str:
        return f"| {' | '.join(cells)} |"

    rule = line("---:" if n in table.numbers else "---" for n in range(len(table.heads)))
    head, *rows = (line(map(escaped, row)) for row in (table.heads, *table.rows))
    yield "\n".join([head, rule, *rows])
    yield escaped(table.note)
