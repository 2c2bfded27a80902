"""Declares a board: its topology, a zone for each cell, and the cells' attrs and effects."""

import re

from interpreter.ir import NONE
from interpreter.ir.topology import SHAPES, Graph, Lattice
from ruleset.diagnostics import listing, nearest, unknown_name
from ruleset.diagnostics.codes import Code
from ruleset.language.check import coerce, operators, scripts, tables
from ruleset.language.check.expressions import ExpressionChecker
from ruleset.language.declare.attrs import Attr
from ruleset.language.declare.variables import add_field, refuse_too_many
from ruleset.language.typed import types
from ruleset.language.typed.nodes import Const, Expr
from ruleset.language.typed.scope import Scope, read_signature
from ruleset.language.typed.types import Type
from ruleset.language.typed.world import MAX_CELLS, Board, Field, Kind, Zone
from ruleset.spec import model
from ruleset.spec.model.fields import read_code
from ruleset.spec.parse import yaml_tree
from ruleset.spec.text.names import fold
from ruleset.spec.text.source import Span, Text

SIZE = re.compile(r"(.+?)(?: +x +| *× *|(?<=\d)x(?=\d))(.+)")


def add_board(
    checker: ExpressionChecker, name: Text, spec: model.Board, kind: Kind | None
) -> Board:
    world = checker.world
    given = [key for key in SHAPES if getattr(spec, key) is not None]
    if len(given) != 1:
        raise name.error(Code.SHAPE, f"a board has exactly one of {', '.join(SHAPES)}")
    room = MAX_CELLS - sum(len(board.cells) for board in world.boards.values())
    first, shape, written = len(world.zones), SHAPES[given[0]], getattr(spec, given[0])
    topology = (
        shape(name, first, *_size(checker, written, shape.tiled, room))
        if issubclass(shape, Lattice)
        else _graph(name, written, first, room)
    )
    type = Type("cell", str(name), kind.type if kind else None)
    cells = list(zip(topology.names, topology.sites, strict=True))
    board = Board(name, topology, type, {fold(cell): index for cell, index in cells})
    world.values[world.declare(name, "a board")] = coerce.constants(type, board.cells, name.span)
    world.boards[fold(name)] = board
    # A cell whose name is taken, as on a second grid, is written `board.cell`.
    keys = {str(key): key for key in spec.graph or ()}  # so that an error can point at them
    for cell, index in cells:
        taken = fold(cell) in world.values or fold(cell) in world.declared
        if not taken:
            world.declare(keys.get(cell) or name.renamed(cell), "a cell")
            world.values[fold(cell)] = Const(type, name.span, 0, index)
        label = f"{name}.{cell}" if taken else cell
        world.zones.append(
            Zone(label, str(name), cell, kind, str(spec.visible or "all"), board=str(name))
        )
    return board


def _size(checker: ExpressionChecker, size: Text, tiled: bool, room: int) -> tuple[int, int]:
    """Reads a board's columns and rows. `room` is how many more cells the game may have."""
    if not tiled:
        columns, rows = checker.count(size, "a board's length", 1), 1
    elif found := SIZE.fullmatch(size):
        columns, rows = (checker.count(Span(size, *found.span(n)), "a side", 1) for n in (1, 2))
    else:
        raise size.error(Code.SHAPE, "write the columns and the rows, as in `9x9` or `size x size`")
    if columns * rows > room:
        raise size.error(Code.LIMIT, f"the boards would have more than {MAX_CELLS:,} cells")
    return columns, rows


def _graph(name: Text, links: dict[Text, list[Text]], first: int, room: int) -> Graph:
    if not 0 < len(links) <= room:
        raise name.error(Code.LIMIT, f"the boards have from 1 to {MAX_CELLS:,} cells")
    numbers = {fold(cell): n for n, cell in enumerate(links)}
    missing = {fold(o): o for others in links.values() for o in others if fold(o) not in numbers}
    if missing:
        other = next(iter(missing.values()))
        keys = listing(f"`{place}: []`" for place in missing.values())
        message = f"`{other}` is not a place on {name}, as each place is a key (add {keys})"
        raise unknown_name(other, message, links if len(missing) == 1 else ())
    pairs = ((n, numbers[fold(o)]) for n, others in enumerate(links.values()) for o in others)
    return Graph(first, [str(place) for place in links], pairs)


def add_attrs(checker: ExpressionChecker, board: Board, spec: model.Board) -> None:
    """Adds the attrs and effects, and then any coordinates whose names are still free."""
    for name, written in spec.attrs.items():
        with checker.attempt([name]):
            add_field(board.fields, name, _attr(checker, board, name, written))
    for signature, codes in spec.effects.items():
        with checker.attempt([signature]):
            name, params = read_signature(signature, "an effect")
            attr = Attr.of_code(name, "effect", params)
            add_field(board.fields, name, _effects(checker, board, attr, codes))
    if spec.abilities:
        name = board.name.renamed("abilities")
        attr = Attr.of_code(name, "abilities")
        with checker.attempt():
            add_field(board.fields, name, _effects(checker, board, attr, spec.abilities))
    for key, values in board.topology.coordinates().items():
        type = types.between(1, max(values))
        board.fields.setdefault(key, Field(key, "cell", type, board.cells.start, values))


def _attr(checker: ExpressionChecker, board: Board, name: Text, written: yaml_tree.Tree) -> Field:
    """Reads an attr that is written as a list of cells, as values by cell, or as a drawing."""
    first = board.cells.start
    if isinstance(written, yaml_tree.Sequence):
        marked = {_cell(board, entry) for entry in written}
        return Field(str(name), "cell", types.BOOL, first, [int(c in marked) for c in board.cells])
    if isinstance(written, yaml_tree.Mapping):
        if any(isinstance(value, yaml_tree.Mapping) for value in written.values()):
            return _keyed_attr(checker, board, name, written)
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


def _keyed_attr(
    checker: ExpressionChecker, board: Board, name: Text, written: yaml_tree.Mapping
) -> Field:
    """Reads an attr that gives each cell a table of numbers.

    The tables' keys are the values of an enum. The first key that is written decides which enum.
    """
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
    checker: ExpressionChecker, board: Board, attr: Attr, codes: dict[Text, Text]
) -> Field:
    assert attr.scripts
    name, given = attr.scripts.name, {}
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
        places = board.names if isinstance(board.topology, Graph) else {}
        hint = "" if nearest(fold(name), places) else hint
        raise unknown_name(name, f"`{name}` is not a cell of {board.name}{hint}", places)
    return board.names[fold(name)]


def _drawing(board: Board, text: Text) -> dict[int, Span]:
    """Reads a text map, which has the top row first, a word for each cell, and `.` for none."""
    lines = [
        [
            Span(text, line.start() + w.start(), line.start() + w.end())
            for w in re.finditer(r"\S+", line[0])
        ]
        for line in re.finditer(r".*\S.*", text)
    ]
    if not board.topology.tiled:
        lines = [[word for line in lines for word in line]] if lines else []
    rows, columns = board.topology.rows, board.topology.columns
    if len(lines) != rows:
        message = f"{board.name} has {rows} rows, but this map has {len(lines)}"
        hint = "" if text.style == "|" else "; start a map with `|`"
        raise text.error(Code.SHAPE, message + hint)
    for line in lines:
        if len(line) != columns:
            message = f"{columns} cells are due here, with spaces between, not {len(line)}"
            raise Span(text, line[0].start, line[-1].end).error(Code.SHAPE, message)
    words = (word for line in reversed(lines) for word in line)
    return {cell: word for cell, word in zip(board.cells, words, strict=True) if word.words != "."}
