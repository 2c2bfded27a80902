"""Prints to the terminal. A spec's words go out as text, never as markup or control codes."""

from collections.abc import Sequence

from rich.console import Console
from rich.table import Table
from rich.text import Text

from ruleset.diagnostics import printable

SEAT_COLOURS = (
    "cyan",
    "magenta",
    "green",
    "yellow",
    "blue",
    "red",
    "bright_cyan",
    "bright_magenta",
)
PIPE_WIDTH = 10_000


def seat_style(seat: int) -> str:
    return f"bold {SEAT_COLOURS[seat % len(SEAT_COLOURS)]}"


def text(words: object, style: str = "") -> Text:
    return Text(printable(str(words)), style)


def console(stderr: bool = False) -> Console:
    screen = Console(stderr=stderr, highlight=False, markup=False, emoji=False)
    if not screen.is_terminal:
        screen.width = PIPE_WIDTH
    return screen


def print_table(
    screen: Console, heads: Sequence[str], rows: Sequence[Sequence[Text]], numbers: range = range(0)
) -> None:
    """Prints a table with no borders. The columns in `numbers` are aligned to the right."""
    table = Table(box=None, pad_edge=False, header_style="bold")
    for index, head in enumerate(heads):
        table.add_column(
            text(head), justify="right" if index in numbers else "left", overflow="fold"
        )
    for row in rows:
        table.add_row(*row)
    for segments in screen.render_lines(table, pad=False):
        line = Text.assemble(*((segment.text, segment.style or "") for segment in segments))
        line.rstrip()
        screen.print(line, soft_wrap=True)
