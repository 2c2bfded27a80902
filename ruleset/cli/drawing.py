"""Draws a view of a game as text: each board, and the piles."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from rich.text import Text

from interpreter.program import Board, Program, Zone
from ruleset.cli.screen import seat_style, text

View = dict[str, Any]

VAR_STYLES = ("white on red", "white on blue", "white on magenta")
ATTR_STYLES = ("black on green", "black on yellow", "black on cyan")
LONGEST_LABEL = 12
LONGEST_PILE = 48
LINE_WIDTH = 96


class Mark(NamedTuple):
    """A true-or-false var or attr of the cells. Its letter tells it apart without colour."""

    name: str
    letter: str
    style: str
    cells: set[str]


def _marks(program: Program, board: Board, view: View) -> list[Mark]:
    names = [program.zones[cell].name for cell in board.cells]
    flags = (
        v
        for v in program.vars
        if (v.scope, v.sort, v.holders, v.keys) == ("cell", "bool", board.cells, ())
    )
    groups = [
        (VAR_STYLES, {v.name: {n for n in names if view["vars"][f"{n}.{v.name}"]} for v in flags}),
        (
            ATTR_STYLES,
            {a: {program.zones[c].name for c in cells} for a, cells in board.marks.items()},
        ),
    ]
    marks: list[Mark] = []
    for styles, found in groups:
        for index, (name, cells) in enumerate(found.items()):
            taken = [mark.letter for mark in marks]
            letter = next((char for char in name.upper() + "*+#%@" if char not in taken), "?")
            marks.append(Mark(name, letter, styles[index % len(styles)], cells))
    return [mark for mark in marks if mark.cells]


def _cell(name: str, view: View, marks: list[Mark], varied: bool) -> Text:
    """A player's item is known by its owner alone, unless the board's items are `varied`."""
    items, details = view["zones"][name], view["details"].get(name)
    mark = next((mark for mark in marks if name in mark.cells), None)
    if not items:
        return text(mark.letter, mark.style) if mark else text(".", "dim")
    owner = (details[0] or {}).get("owner") if details else None
    face = (items[0] or "?")[:LONGEST_LABEL]
    label = face if owner is None else f"P{owner + 1}" + f" {face}" * varied
    label += " " * label[-1].isalpha() + f"x{len(items)}" if len(items) > 1 else ""
    label += _item_vars(details[0] if details else None)
    style = "bold" if owner is None else seat_style(owner)
    return text(label + mark.letter.lower(), f"bold {mark.style}") if mark else text(label, style)


def _item_vars(detail: dict[str, Any] | None) -> str:
    """Those that are not 0, false or none, as in `(king)`."""
    shown = {name: value for name, value in (detail or {}).items() if value and name != "owner"}
    words = [name if value is True else str(value) for name, value in shown.items()]
    return f"({' '.join(words)[:LONGEST_LABEL]})" if words else ""


def draw_board(program: Program, board: Board, view: View) -> Iterator[Text]:
    marks = _marks(program, board, view)
    names = [program.zones[cell].name for cell in board.cells]
    kind = program.zones[board.cells.start].kind
    varied = len({item.id for item in program.items if item.kind == kind}) > 1
    cells = [_cell(name, view, marks, varied) for name in names]
    if board.shape in ("grid", "hex"):
        yield from _rows(board, [name.rpartition(".")[2] for name in names], cells)
    else:
        flags, pairs = {mark.name for mark in marks}, []
        for name, cell in zip(names, cells, strict=True):
            values = ", ".join(v for v in _values(program, view, "cell", name) if v not in flags)
            pairs.append(
                Text.assemble(text(f"{name} ", "dim"), cell, text(values and f" ({values})"))
            )
        yield from _wrapped(pairs)
    if marks:
        yield from _wrapped(
            [Text.assemble(text(m.letter, m.style), text(f" {m.name}")) for m in marks]
        )


def _rows(board: Board, names: list[str], cells: list[Text]) -> Iterator[Text]:
    width = max(3, *(cell.cell_len for cell in cells)) | 1
    letters = [text(name.rstrip("0123456789"), "dim") for name in names[: board.columns]]
    for cell in (*cells, *letters):
        cell.align("center", width)
    for row in reversed(range(len(cells) // board.columns)):
        shift = " " * (row * (width + 1) // 2 if board.shape == "hex" else 0)
        line = Text(" ").join(cells[row * board.columns : (row + 1) * board.columns])
        yield Text.assemble(shift, text(f"{row + 1:>4} ", "dim"), line)
    yield Text.assemble(" " * 5, Text(" ").join(letters))


def _wrapped(entries: list[Text], gap: str = "   ", indent: str = "  ") -> Iterator[Text]:
    line = Text()
    for entry in entries:
        if line and line.cell_len + entry.cell_len > LINE_WIDTH:
            yield line
            line = Text.assemble(indent, entry)
        else:
            line = Text.assemble(line, gap if line else "  ", entry)
    if line:
        yield line


def _values(program: Program, view: View, scope: str, holder: str = "") -> Iterator[str]:
    """The vars of the game, a player or a cell that are not 0, false or none."""
    for var in (var for var in program.vars if var.scope == scope):
        for name in var.names:
            value = view["vars"].get(f"{holder}.{name}" if holder else name)
            if var.sort == "player" and value is not None:
                value = f"P{value + 1}"
            if value:
                yield name if value is True else f"{name} {value}"


def _pile(zone: Zone, view: View) -> str:
    """Its size, and the items too if they are few and there is more to say than their kind."""
    items, details = view["zones"][zone.name], view["details"].get(zone.name)
    faces = [(id or "?") + _item_vars(details and details[n]) for n, id in enumerate(items)]
    named = len(" ".join(faces)) <= LONGEST_PILE and set(faces) - {zone.kind, "?"}
    return f"{zone.name.rpartition('.')[2]} {len(items)}" + f" [{' '.join(faces)}]" * bool(named)


def draw_piles(program: Program, view: View) -> Iterator[Text]:
    """What is shared and then what each player has: the zones, and the vars."""
    for owner in (None, *range(program.players)):
        zones = [zone for zone in program.zones if zone.owner == owner and not zone.board]
        whose = ("game", "") if owner is None else ("player", f"P{owner + 1}")
        parts = [*(_pile(zone, view) for zone in zones), *_values(program, view, *whose)]
        entries = [text(part) for part in parts]
        if owner is not None and (entries or any(view["scores"])):
            seat = text(whose[1], seat_style(owner))
            entries.insert(0, Text.assemble(seat, f": score {view['scores'][owner]}"))
        for entry in entries[:-1]:
            entry.append(",")
        yield from _wrapped(entries, " ", " " * 6)
