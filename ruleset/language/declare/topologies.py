"""Reads the shape of a board, and the drawings that give its cells values."""

import re

from interpreter.ir.topology import SHAPES, Graph, Hex, Lattice, Place, Tiling, Topology
from ruleset.diagnostics import listing, unknown_name
from ruleset.diagnostics.codes import Code
from ruleset.language.check.expressions import ExpressionChecker
from ruleset.language.declare import links
from ruleset.language.typed.world import MAX_CELLS, Board
from ruleset.spec import model
from ruleset.spec.text.names import fold
from ruleset.spec.text.source import Span, Text

KEYS = ("grid", "hex", "hexagon", "triangle", "track", "ring", "graph")
SIZE = re.compile(r"(.+?)(?: +x +| *× *|(?<=\d)x(?=\d))(.+)")
DRAWING = re.compile(r"[xX.\s]+")
DEFAULT_LIMIT = 14
TOO_MANY = f"the boards would have more than {MAX_CELLS:,} cells"


def topology_of(checker: ExpressionChecker, name: Text, spec: model.Board, room: int) -> Topology:
    """Returns one copy of a board. `room` is how many cells that may have."""
    given = [key for key in KEYS if getattr(spec, key) is not None]
    if len(given) != 1:
        raise name.error(Code.SHAPE, f"a board has exactly one of {', '.join(KEYS)}")
    first, written = len(checker.world.zones), getattr(spec, given[0])
    if spec.limit and written != "open":
        raise spec.limit.error(Code.SHAPE, "only a board that is `open` has a `limit`")
    if spec.graph is not None:
        return _graph(name, spec, first, room)
    shape = SHAPES.get(given[0], Hex)
    assert issubclass(shape, Lattice)
    grows = shape.tiled and written == "open"
    only: set[Place] | None = None
    if given[0] in ("hexagon", "triangle"):
        side = checker.count(written, "a side", 1)
        if side > room**0.5 * 2:
            raise written.error(Code.LIMIT, TOO_MANY)
        columns = rows = 2 * side - 1 if spec.hexagon else side
        sums = range(side - 1, 3 * side - 2) if spec.hexagon else range(side)
        only = {(x, y) for x in range(columns) for y in range(rows) if x + y in sums}
    elif grows:
        limit = checker.count(spec.limit, "`limit`", 1) if spec.limit else DEFAULT_LIMIT
        columns = rows = 2 * limit + 3  # The rim is offered to players, but can hold nothing.
    elif shape.tiled and DRAWING.fullmatch(written):
        only = _drawn(written, shape is Hex)
        columns, rows = (1 + max(place[axis] for place in only) for axis in (0, 1))
    else:
        columns, rows = _size(checker, written, shape.tiled)
    if len(only or ()) > room or columns * rows > (4 * room if only else room):
        raise (spec.limit or written).error(Code.LIMIT, TOO_MANY)
    topology = shape(name, first, columns, rows, only)
    topology.grows = grows
    return topology


def _size(checker: ExpressionChecker, size: Text, tiled: bool) -> tuple[int, int]:
    if not tiled:
        return checker.count(size, "a board's length", 1), 1
    if found := SIZE.fullmatch(size):
        columns, rows = (checker.count(Span(size, *found.span(n)), "a side", 1) for n in (1, 2))
        return columns, rows
    message = "write the columns and the rows, as in `9x9` or `size x size`; or `open`; or draw "
    raise size.error(
        Code.SHAPE, f"{message}the board under `|`, with `x` for a cell and `.` for none"
    )


def _drawn(text: Text, is_hex: bool) -> set[Place]:
    """Reads a board that is drawn with `x` and `.`, top row first.

    A row of hexagons lies half a cell to one side of the next, which the drawing shows by a space.
    """
    if text.style != "|" and len(text.split()) > 1:
        raise text.error(Code.SHAPE, "start a drawing with `|`, so that YAML keeps its rows apart")
    places: list[Place] = []
    for row, line in enumerate(reversed([*re.finditer(r".*\S.*", text)])):
        for column, mark in enumerate(re.finditer(r"\S", line[0])):
            if mark[0] != ".":
                places.append((mark.start() - row if is_hex else column, row))
                if is_hex and (places[-1][0] - places[0][0]) % 2:
                    at = line.start() + mark.start()
                    message = (
                        "this hexagon is out of line; put a space between the cells of a row, "
                    )
                    message += "and start every other row one space further in"
                    raise Span(text, at, at + 1).error(Code.SHAPE, message)
    if not places:
        raise text.error(Code.SHAPE, "this drawing has no cell; mark each with `x`")
    left, bottom = (min(place[axis] for place in places) for axis in (0, 1))
    return {((x - left) // (1 + is_hex), y - bottom) for x, y in places}


def _graph(name: Text, spec: model.Board, first: int, room: int) -> Graph:
    listed, near = links.listed(spec), spec.graph or {}
    names = [*near] or links.places_in(listed)
    if not 0 < len(names) <= room:
        raise name.error(Code.LIMIT, f"the boards have from 1 to {MAX_CELLS:,} cells")
    numbers = {fold(cell): n for n, cell in enumerate(names)}
    missing = {fold(o): o for others in near.values() for o in others if fold(o) not in numbers}
    if missing:
        other = next(iter(missing.values()))
        keys = listing(f"`{place}: []`" for place in missing.values())
        message = f"`{other}` is not a place on {name}, as each place is a key (add {keys})"
        raise unknown_name(other, message, near if len(missing) == 1 else ())
    pairs = [(n, numbers[fold(o)]) for n, others in enumerate(near.values()) for o in others]
    return Graph(first, names, [*pairs, *links.ends_of(name, listed, names)])


def drawing(board: Board, text: Text) -> dict[int, Span]:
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
    if len(lines) != board.topology.rows:
        message = f"{board.name} has {board.topology.rows} rows, but this map has {len(lines)}"
        hint = "" if text.style == "|" else "; start a map with `|`"
        raise text.error(Code.SHAPE, message + hint)
    rows = [_fitted(board, len(lines) - 1 - n, line) for n, line in enumerate(lines)]
    words = (word for row in reversed(rows) for word in row)
    return {cell: word for cell, word in zip(board.cells, words, strict=False) if word.words != "."}


def _fitted(board: Board, row: int, line: list[Span]) -> list[Span]:
    """Returns the words for one row's cells. On a grid, the row may have a `.` for each gap too."""
    topology, columns = board.topology, range(board.topology.columns)
    own = [x for x, y in topology.places if y == row] if isinstance(topology, Tiling) else columns
    if len(line) == len(own):
        return line
    if len(line) == len(columns) and not topology.row_shift:
        for word in (line[x] for x in columns if x not in own and line[x].words != "."):
            raise word.error(Code.SHAPE, f"{board.name} has no cell here; write `.`")
        return [line[x] for x in own]
    message = f"{len(own)} cells are due here, with spaces between, not {len(line)}"
    raise Span(line[0].text, line[0].start, line[-1].end).error(Code.SHAPE, message)
