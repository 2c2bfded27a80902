"""Draws a view of a game as text: each board, and the piles."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from rich.text import Text

from interpreter.ir.program import Board, Zone
from interpreter.ir.topology import column_letters
from ruleset.show.words import Words
from ruleset.terminal.screen import seat_style, text

if TYPE_CHECKING:
    from ruleset.show.faces import Face

View = dict[str, Any]

VAR_STYLES = ("white on red", "white on blue", "white on magenta")
ATTR_STYLES = ("black on green", "black on yellow", "black on cyan")
LONGEST_LABEL = 12
LONGEST_PILE = 48
LINE_WIDTH = 96
SIGNS = "*+#%@&=~"
KEEP_ORDER = "\u200e"  # so that a terminal does not mirror a board in a right-to-left text


class Mark(NamedTuple):
    """A true-or-false var or attr of the cells. Its letter tells it apart without colour."""

    name: str
    letter: str
    style: str
    cells: set[str]


def _marks(words: Words, board: Board, view: View) -> list[Mark]:
    program = words.program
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
            letters = words.name(name).upper() * (not words.right_to_left) + SIGNS
            letter = next((char for char in letters if char not in taken), "?")
            marks.append(Mark(name, letter, styles[index % len(styles)], cells))
    return [mark for mark in marks if mark.cells]


def _cell(words: Words, name: str, view: View, marks: list[Mark], varied: bool) -> Text:
    """A player's item is known by its owner alone, unless the board's items are `varied`."""
    items, details = view["zones"][name], view["details"].get(name)
    mark = next((mark for mark in marks if name in mark.cells), None)
    if not items:
        return text(mark.letter, mark.style) if mark else text(".", "dim")
    owner = (details[0] or {}).get("owner") if details else None
    face = words.name(items[0] or "?")[:LONGEST_LABEL]
    label = face if owner is None else _owner(words, owner) + f" {face}" * varied
    label += " " * label[-1].isalpha() + f"x{len(items)}" if len(items) > 1 else ""
    label += _item_vars(words, details[0] if details else None)
    style = "bold" if owner is None else seat_style(owner)
    return text(label + mark.letter.lower(), f"bold {mark.style}") if mark else text(label, style)


def _owner(words: Words, seat: int) -> str:
    return f"({words.number(seat + 1)})" if words.right_to_left else f"P{seat + 1}"


def _item_vars(words: Words, detail: dict[str, Any] | None) -> str:
    """Those that are not 0, false or none, as in `(king)`."""
    shown = {name: value for name, value in (detail or {}).items() if value and name != "owner"}
    told = [words.name(name if value is True else str(value)) for name, value in shown.items()]
    return f"({' '.join(told)[:LONGEST_LABEL]})" if told else ""


def draw_board(
    words: Words, board: Board, view: View, faces: "list[Face] | None" = None
) -> Iterator[Text]:
    """With `faces`, an empty cell shows the look's words, or its other attrs and vars."""
    program, marks = words.program, _marks(words, board, view)
    names = [program.zones[cell].name for cell in board.cells]
    kind = program.zones[board.cells.start].kind
    varied = len({item.id for item in program.items if item.kind == kind}) > 1
    cells = [_cell(words, name, view, marks, varied) for name in names]
    if board.topology.tiled:
        for n, face in enumerate(faces or ()):
            if not view["zones"][names[n]] and (told := _briefly(face)):
                marked = cells[n].plain != "."
                cells[n] = text(told + cells[n].plain * marked, str(cells[n].style))
        yield from _rows(words, board, cells)
    else:
        flags, pairs = {words.name(mark.name) for mark in marks}, []
        for n, (name, cell) in enumerate(zip(names, cells, strict=True)):
            facts = [faces[n].title] if faces else _values(words, view, "cell", name)
            values = words.listing(fact for fact in facts if fact and fact not in flags)
            label = text(f"{words.name(name)} ", "dim")
            pairs.append(Text.assemble(label, cell, text(values and f" ({values})")))
        yield from wrapped(pairs)
    keys = (Text.assemble(text(m.letter, m.style), text(f" {words.name(m.name)}")) for m in marks)
    yield from wrapped(list(keys))


def _briefly(face: "Face") -> str:
    """Returns what fits in an empty cell: the look's label and note, or else its values."""
    values = (fact.replace(" ", "_") for fact in face.brief_facts)
    return ((face.label or "") + face.note or "/".join(values))[:LONGEST_LABEL]


def _rows(words: Words, board: Board, cells: list[Text]) -> Iterator[Text]:
    width, keep = max(3, *(cell.cell_len for cell in cells)) | 1, KEEP_ORDER * words.right_to_left
    letters = [text(column_letters(column), "dim") for column in range(board.columns)]
    for cell in (*cells, *letters):
        cell.align("center", width)
    for row in reversed(range(len(cells) // board.columns)):
        shift = " " * int(row * (width + 1) * board.topology.row_shift)
        line = Text(f"{keep} ").join(cells[row * board.columns : (row + 1) * board.columns])
        yield Text.assemble(keep, shift, text(f"{row + 1:>4} ", "dim"), line)
    yield Text.assemble(keep, " " * 5, Text(" ").join(letters))


def wrapped(entries: list[Text], gap: str = "   ", indent: str = "  ") -> Iterator[Text]:
    line = Text()
    for entry in entries:
        if line and line.cell_len + entry.cell_len > LINE_WIDTH:
            yield line
            line = Text.assemble(indent, entry)
        else:
            line = Text.assemble(line, gap if line else "  ", entry)
    if line:
        yield line


def _values(words: Words, view: View, scope: str, holder: str = "") -> Iterator[str]:
    """The vars of the game, a player or a cell that are not 0, false or none."""
    for var in (var for var in words.program.vars if var.scope == scope):
        for name in var.names:
            value = view["vars"].get(f"{holder}.{name}" if holder else name)
            if var.sort == "player" and value is not None:
                value = f"P{value + 1}"
            if value:
                yield words.name(name) + f" {words.name(str(value))}" * (value is not True)


def _pile(words: Words, zone: Zone, view: View) -> str:
    """Its size, and the items too if they are few and there is more to say than their kind."""
    items, details = view["zones"][zone.name], view["details"].get(zone.name)
    faces = [
        words.name(id or "?") + _item_vars(words, details and details[n])
        for n, id in enumerate(items)
    ]
    told = words.listing(faces) if any(" " in face for face in faces) else " ".join(faces)
    named = len(told) <= LONGEST_PILE and set(faces) - {words.name(zone.kind or ""), "?"}
    name = words.name(zone.short_name)
    return f"{name} {words.number(len(items))}" + f" [{told}]" * bool(named)


def draw_piles(words: Words, view: View) -> Iterator[Text]:
    """What is shared and then what each player has: the zones, and the vars."""
    program = words.program
    for owner in (None, *range(program.players)):
        zones = [zone for zone in program.zones if zone.owner == owner and not zone.board]
        whose = ("game", "") if owner is None else ("player", f"P{owner + 1}")
        parts = [*(_pile(words, zone, view) for zone in zones), *_values(words, view, *whose)]
        entries = [text(part) for part in parts]
        if owner is not None and (entries or any(view["scores"])):
            score = f": {words.name('score')} {words.number(view['scores'][owner])}"
            entries.insert(
                0, Text.assemble(text(words.seat(owner), seat_style(owner)), text(score))
            )
        for entry in entries[:-1]:
            entry.append(text(words.say(", ").strip()))
        yield from wrapped(entries, " ", " " * 6)
