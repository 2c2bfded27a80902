"""Prints a study's report in the terminal."""

from ruleset.reports.tables import Layout
from ruleset.terminal.screen import console, print_table, text


def print_report(layout: Layout) -> None:
    screen = console()
    screen.print(text(layout.title, "bold"))
    for line in (*layout.lines, *(["", *layout.findings] if layout.findings else [])):
        screen.print(text(line))
    for table in layout.tables:
        screen.print()
        print_table(
            screen, table.heads, [list(map(text, row)) for row in table.rows], table.numbers
        )
        if table.note:
            screen.print(text(table.note, "dim"))
    screen.print()
    for note in layout.notes:
        screen.print(text(note, "dim"))
