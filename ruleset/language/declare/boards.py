"""Builds a board: its cells, how they connect, and their attrs."""

import re
from dataclasses import dataclass, field

from interpreter.ir import NONE
from ruleset.diagnostics import listing, nearest, unknown_name
from ruleset.diagnostics.codes import Code
from ruleset.language.check import coerce, operators, scripts, tables
from ruleset.language.check.expressions import ExpressionChecker
from ruleset.language.declare.attrs import Attr
from ruleset.language.declare.variables import add_field, refuse_too_many
from ruleset.language.typed import types
from ruleset.language.typed.nodes import Const, Expr
from ruleset.language.typed.scope import Scope
from ruleset.language.typed.types import Type
from ruleset.language.typed.world import DIRECTIONS, MAX_CELLS, Board, Field, Kind, Zone, adjacency
from ruleset.spec import model
from ruleset.spec.model.fields import read_code
from ruleset.spec.parse import yaml_tree
from ruleset.spec.text.names import fold
from ruleset.spec.text.source import Span, Text

SHAPES = ("grid", "hex", "track", "ring", "graph")
SIZE = re.compile(r"(.+?)(?: +x +| *× *|(?<=\d)x(?=\d))(.+)")
# Columns and rows for one step. Each row of a hex board lies half a cell right of the one below.
OFFSETS = {
    "grid": {
        "north": (0, 1),
        "northeast": (1, 1),
        "east": (1, 0),
        "southeast": (1, -1),
        "south": (0, -1),
        "southwest": (-1, -1),
        "west": (-1, 0),
        "northwest": (-1, 1),
    },
    "hex": {
        "northeast": (0, 1),
        "east": (1, 0),
        "southeast": (1, -1),
        "southwest": (0, -1),
        "west": (-1, 0),
        "northwest": (-1, 1),
    },
    "track": {"forward": (1, 0), "backward": (-1, 0)},
    "ring": {"forward": (1, 0), "backward": (-1, 0)},
}


@dataclass
class _Shape:
    """Cells are numbered from 0 here, row by row from the bottom left."""

    names: list[str]
    columns: int
    adjacent: list[list[int]]
    steps: dict[int, list[int]] = field(default_factory=dict)


def add_board(
    checker: ExpressionChecker, name: Text, spec: model.Board, kind: Kind | None
) -> Board:
    world = checker.world
    given = [key for key in SHAPES if getattr(spec, key) is not None]
    if len(given) != 1:
        raise name.error(Code.SHAPE, f"a board has exactly one of {', '.join(SHAPES)}")
    room = MAX_CELLS - sum(len(board.cells) for board in world.boards.values())
    if spec.graph is not None:
        shape = _graph(name, spec.graph, room)
    else:
        shape = _lattice(checker, name, given[0], getattr(spec, given[0]), room)
    first = len(world.zones)
    type = Type("cell", str(name), kind.type if kind else None)
    board = Board(
        name,
        given[0],
        type,
        range(first, first + len(shape.names)),
        {fold(cell): first + n for n, cell in enumerate(shape.names)},
        shape.columns,
        {way: [NONE if n == NONE else first + n for n in to] for way, to in shape.steps.items()},
        [[first + n for n in near] for near in shape.adjacent],
    )
    world.values[world.declare(name, "a board")] = coerce.constants(type, board.cells, name.span)
    world.boards[fold(name)] = board
    # A cell whose name is taken, as on a second grid, is written `board.cell`.
    for cell, index in zip(shape.names, board.cells, strict=True):
        taken = fold(cell) in world.values or fold(cell) in world.declared
        if not taken:
            world.declare(cell if isinstance(cell, Text) else name.renamed(cell), "a cell")
            world.values[fold(cell)] = Const(type, name.span, 0, index)
        label = f"{name}.{cell}" if taken else str(cell)
        world.zones.append(Zone(label, kind, str(spec.visible or "all"), board=str(name)))
    return board


def _lattice(checker: ExpressionChecker, name: Text, shape: str, size: Text, room: int) -> _Shape:
    flat = shape in ("track", "ring")
    if flat:
        columns, rows = checker.count(size, "a board's length", 1), 1
    elif found := SIZE.fullmatch(size):
        columns, rows = (checker.count(Span(size, *found.span(n)), "a side", 1) for n in (1, 2))
    else:
        raise size.error(Code.SHAPE, "write the columns and the rows, as in `9x9` or `size x size`")
    if columns * rows > room:
        raise size.error(Code.LIMIT, f"the boards would have more than {MAX_CELLS:,} cells")
    places = [(column, row) for row in range(rows) for column in range(columns)]

    def step(column: int, row: int) -> int:
        column = column % columns if shape == "ring" else column
        return row * columns + column if 0 <= column < columns and 0 <= row < rows else NONE

    offsets = OFFSETS[shape]
    steps = {way: [step(c + x, r + y) for c, r in places] for way, (x, y) in offsets.items()}
    close = [to for way, to in steps.items() if shape != "grid" or 0 in offsets[way]]
    return _Shape(
        [f"{name}{c + 1}" if flat else f"{_letters(c)}{r + 1}" for c, r in places],
        columns,
        adjacency(close, range(len(places))),
        {DIRECTIONS.index(way): to for way, to in steps.items()},
    )


def _letters(column: int) -> str:
    return (_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("a") + column % 26)


def _graph(name: Text, links: dict[Text, list[Text]], room: int) -> _Shape:
    if not 0 < len(links) <= room:
        raise name.error(Code.LIMIT, f"the boards have from 1 to {MAX_CELLS:,} cells")
    numbers = {fold(cell): n for n, cell in enumerate(links)}
    missing = {fold(o): o for others in links.values() for o in others if fold(o) not in numbers}
    if missing:
        other = next(iter(missing.values()))
        keys = listing(f"`{place}: []`" for place in missing.values())
        message = f"`{other}` is not a place on {name}, as each place is a key (add {keys})"
        raise unknown_name(other, message, links if len(missing) == 1 else ())
    adjacent: list[set[int]] = [set() for _ in links]
    for here, others in enumerate(links.values()):
        for other in others:
            adjacent[here].add(numbers[fold(other)])
            adjacent[numbers[fold(other)]].add(here)
    return _Shape(list(links), len(links), [sorted(near) for near in adjacent])


def add_attrs(checker: ExpressionChecker, board: Board, spec: model.Board) -> None:
    for name, written in spec.attrs.items():
        with checker.attempt([name]):
            add_field(board.fields, name, _attr(checker, board, name, written))
    for name, codes in spec.effects.items():
        with checker.attempt([name]):
            add_field(board.fields, name, _effects(checker, board, name, codes))
    places = range(len(board.cells))
    numbers = {"position": [n + 1 for n in places]} if board.shape in ("track", "ring") else {}
    if board.shape in ("grid", "hex"):
        numbers["column"] = [n % board.columns + 1 for n in places]
        numbers["row"] = [n // board.columns + 1 for n in places]
    for key, values in numbers.items():
        type = types.between(1, max(values))
        board.fields.setdefault(key, Field(key, "cell", type, board.cells.start, values))


def _attr(checker: ExpressionChecker, board: Board, name: Text, written: yaml_tree.Tree) -> Field:
    first = board.cells.start
    if isinstance(written, yaml_tree.Sequence):
        marked = {_cell(board, entry) for entry in written}
        return Field(str(name), "cell", types.BOOL, first, [int(c in marked) for c in board.cells])
    if isinstance(written, yaml_tree.Mapping):
        if any(isinstance(value, yaml_tree.Mapping) for value in written.values()):
            return _amounts(checker, board, name, written)
        codes = {_cell(board, cell): read_code(value).span for cell, value in written.items()}
    else:
        codes = _drawing(board, written)
    scope = Scope.of("an attr")
    found = {cell: checker.constant(code, scope) for cell, code in codes.items()}
    nodes: list[Expr] = list(found.values())
    type = operators.common_type(nodes) if nodes else types.INT
    absent = 0 if type.kind == "bool" else NONE
    values = [found[cell].value if cell in found else absent for cell in board.cells]
    return Field(str(name), "cell", type.or_none if NONE in values else type, first, values)


def _amounts(
    checker: ExpressionChecker, board: Board, name: Text, written: yaml_tree.Mapping
) -> Field:
    """A table of numbers for each cell, whose keys are the enum of the first that is given."""
    world, scope = checker.world, Scope.of("an attr")
    rows = (row for row in written.values() if isinstance(row, yaml_tree.Mapping))
    sample = checker.constant(next((key for row in rows for key in row), name), scope)
    if sample.type.kind != "enum":
        raise coerce.mismatch(sample, "a value of an enum")
    order = world.enum_with(sample.type.values)[0]
    attr = Attr(types.INT, tables.keys_of(world, types.enum_of(order), tuple(order)))
    refuse_too_many(name, len(board.cells), attr.keys)
    given = {_cell(board, c): attr.read(checker, name, row, scope) for c, row in written.items()}
    return attr.field(name, "cell", board.cells.start, [given.get(cell) for cell in board.cells])


def _effects(
    checker: ExpressionChecker, board: Board, name: Text, codes: dict[Text, Text]
) -> Field:
    attr, given = Attr.of_code("effect"), {}
    assert attr.scripts
    for cell, code in codes.items():
        with checker.attempt():
            given[_cell(board, cell)] = (scripts.add(checker, attr.scripts, cell, code, {}),)
    return attr.field(name, "cell", board.cells.start, [given.get(cell) for cell in board.cells])


def _cell(board: Board, name: yaml_tree.Tree) -> int:
    if not isinstance(name, Text):
        raise name.error(Code.SHAPE, "the name of a cell is due here")
    if fold(name) not in board.names:
        first, *_, last = [*board.names] * 2
        hint = "; use `,` between names" if "،" in name else f", which runs from {first} to {last}"
        places = board.names if board.shape == "graph" else {}
        hint = "" if nearest(fold(name), places) else hint
        raise unknown_name(name, f"`{name}` is not a cell of {board.name}{hint}", places)
    return board.names[fold(name)]


def _drawing(board: Board, text: Text) -> dict[int, Span]:
    """A text map: the top row first, a word for each cell, and `.` for nothing."""
    lines = [
        [
            Span(text, line.start() + w.start(), line.start() + w.end())
            for w in re.finditer(r"\S+", line[0])
        ]
        for line in re.finditer(r".*\S.*", text)
    ]
    if board.shape not in ("grid", "hex"):
        lines = [[word for line in lines for word in line]] if lines else []
    rows = len(board.cells) // board.columns
    if len(lines) != rows:
        message = f"{board.name} has {rows} rows, but this map has {len(lines)}"
        raise text.error(Code.SHAPE, message + "; start a map with `|`" * (text.style != "|"))
    for line in lines:
        if len(line) != board.columns:
            message = f"{board.columns} cells are due here, with spaces between, not {len(line)}"
            raise Span(text, line[0].start, line[-1].end).error(Code.SHAPE, message)
    words = (word for line in reversed(lines) for word in line)
    return {cell: word for cell, word in zip(board.cells, words, strict=True) if word.words != "."}
