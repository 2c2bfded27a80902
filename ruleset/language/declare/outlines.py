"""Reads the `shape` of a polyomino, and the `sides`, `joins` and `middle` of a tile."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping

from interpreter.ir import NONE
from interpreter.ir.spots import PORTS, POSES
from interpreter.ir.topology import DIRECTIONS, Place, Tiling
from ruleset.diagnostics import SpecError, listing, nearest, suggest, unknown_name
from ruleset.diagnostics.codes import Code
from ruleset.language.check import coerce
from ruleset.language.check.expressions import ExpressionChecker
from ruleset.language.declare.variables import add_field
from ruleset.language.typed import types
from ruleset.language.typed.pieces import Outline, Outlines, Pieces
from ruleset.language.typed.world import Board, Field, Kind, World
from ruleset.spec import model
from ruleset.spec.model.fields import read_words
from ruleset.spec.parse.sheets.grid import part
from ruleset.spec.parse.yaml_tree import Sequence, Tree
from ruleset.spec.text.ids import loose
from ruleset.spec.text.names import NAME, fold
from ruleset.spec.text.source import Span, Text

LARGEST_SHAPE = 64  # cells
MOST_TERRAINS = 31
Written = Mapping[str, Tree]  # an item's outline attrs, by name


def add_outlines(
    checker: ExpressionChecker,
    kind: Kind,
    spec: model.Items,
    written: dict[int, tuple[Text, Written]],
) -> None:
    """Gives a kind its outlines, if it has any. `written` has each id, and what it gives."""
    world = checker.world
    if not any(attrs for _, attrs in written.values()):
        for key in filter(None, (*spec.paths, spec.ground)):
            raise key.error(
                Code.SHAPE, f"no {kind.name} has `sides`, so `{key}` is on none of them"
            )
        return
    boards = [board for board in world.boards.values() if board.type.element == kind.type]
    tilings = [board.topology for board in boards if isinstance(board.topology, Tiling)]
    if not tilings:
        message = (
            f"a {kind.name} has a shape or sides, so it needs a grid or a hex board that holds it"
        )
        raise kind.name.error(Code.SHAPE, f"{message}; name the kind in that board's `of`")
    if len({tiling.shape for tiling in tilings}) > 1:
        raise kind.name.error(Code.SHAPE, f"a {kind.name} cannot fit both squares and hexagons")
    reader = _Reader(world, tilings[0], any("sides" in attrs for _, attrs in written.values()))
    by_id = dict[int, Outline]()
    errors = len(checker.collector.errors)
    for id, (name, attrs) in written.items():
        with checker.attempt():
            by_id[id] = reader.outline(name, attrs, len(world.copies[id]))
    if len(checker.collector.errors) > errors:
        return
    paths = frozenset(map(reader.known, spec.paths))
    ground = reader.terrain(spec.ground) if spec.ground else NONE
    if spec.ground and ground in paths:
        raise spec.ground.error(Code.SHAPE, f"`{spec.ground}` cannot be both the ground and a path")
    reader.check_matches(kind)
    kind.outlines = Outlines(by_id, spec.flips, paths, ground)
    world.enums[f"terrains of {kind.name}"] = kind.outlines.terrains


class _Reader:
    def __init__(self, world: World, tiling: Tiling, are_tiles: bool) -> None:
        self.world, self.tiling, self.are_tiles = world, tiling, are_tiles
        self.terrains: dict[str, Text] = {}  # each as it is first written, by its loose form
        self.items: Counter[int] = Counter()  # by terrain: the items that have it on a side
        self.uses: Counter[int] = Counter()  # by terrain: how often it is written as a side
        self.declared = {value for values in world.enums.values() for value in values}

    def outline(self, id: Text, attrs: Written, copies: int) -> Outline:
        for key in (key for key in attrs if (key == "shape") == self.are_tiles):
            message = "a tile with `sides` covers one cell, so it cannot have a `shape`"
            raise attrs[key].error(
                Code.SHAPE, message if self.are_tiles else f"`{key}` needs `sides`"
            )
        if not self.are_tiles:
            return Outline(self._shape(read_words(attrs["shape"]))) if attrs else Outline()
        if "sides" not in attrs:
            raise id.error(Code.SHAPE, f"`{id}` has no `sides`, but the other tiles do")
        sides, ways = tuple(map(self.terrain, _words(attrs["sides"]))), self._side_names
        if len(sides) != len(ways):
            message = f"a tile here has {len(ways)} sides, not {len(sides)}: {listing(ways)}"
            raise attrs["sides"].error(Code.SHAPE, message)
        self.uses.update(sides)
        self.items.update(dict.fromkeys(sides, copies))
        joins = tuple(self._joins(attrs["joins"], sides)) if "joins" in attrs else ()
        middle = self.terrain(read_words(attrs["middle"])) if "middle" in attrs else NONE
        return Outline(sides=sides, joins=joins, middle=middle)

    @property
    def _side_names(self) -> list[str]:
        return [DIRECTIONS[side] for side in self.tiling.sides]

    def terrain(self, name: Text) -> int:
        """Declares a terrain. Spreadsheets capitalise words unasked, so case does not count."""
        if not NAME.fullmatch(name):
            raise name.error(Code.NAME, f"`{name}` is not a name, such as `road`")
        known = (self.world.symbols[value] for value in self.declared)
        spelt = next((one for one in known if loose(one) == loose(name)), name)
        name = self.terrains.setdefault(loose(name), name.renamed(spelt))
        if len(self.terrains) > MOST_TERRAINS:
            raise name.error(Code.LIMIT, f"tiles have {MOST_TERRAINS} different terrains at most")
        return coerce.name_symbol(self.world, name, "a terrain")

    def known(self, name: Text) -> int:
        if loose(name) not in self.terrains:
            raise unknown_name(name, f"no tile has a side `{name}`", self.terrains.values())
        return self.terrain(name)

    def _joins(self, written: Tree, sides: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
        ways, used = self._side_names, set[int]()
        for join in _groups(written):
            for word in (word for word in join if loose(word) not in ways):
                raise unknown_name(word, f"`{word}` is not a side of a tile", ways, "write one of")
            numbers = [ways.index(loose(word)) for word in join]
            for word, number in zip(join, numbers, strict=True):
                if number in used:
                    raise word.error(
                        Code.DUPLICATE, f"`{word}` is joined twice; list its sides once"
                    )
                if sides[number] != sides[numbers[0]]:
                    one, other = (self.world.symbols[sides[n]] for n in (numbers[0], number))
                    message = (
                        f"`{join[0]}` is {one} and `{word}` is {other}, so they cannot be joined"
                    )
                    raise word.error(Code.SHAPE, message)
                used.add(number)
            yield tuple(self.tiling.sides[number] for number in numbers)

    def _shape(self, text: Text) -> tuple[Place, ...]:
        """Reads a drawing such as `x./xx`, whose rows are parted by `/` or by line breaks."""
        cells: dict[Place, Span] = {}
        for row, line in enumerate(reversed([*re.finditer(r"[^/\n]*[^/\s][^/\n]*", text)])):
            for column, mark in enumerate(re.finditer(r"\S", line[0])):
                at = Span(text, line.start() + mark.start(), line.start() + mark.end())
                if mark[0] not in "xX.":
                    message = "draw a shape with `x` for a cell, `.` for a gap and `/` between rows"
                    raise at.error(Code.SHAPE, message)
                cells |= {} if mark[0] == "." else {(column, row): at}
        if not 0 < len(cells) <= LARGEST_SHAPE:
            raise text.error(
                Code.SHAPE, f"a shape has from 1 to {LARGEST_SHAPE} cells, each an `x`"
            )
        steps, reached = [self.tiling.offsets[side] for side in self._side_names], [*cells][:1]
        for x, y in reached:
            reached += {(x + dx, y + dy) for dx, dy in steps} & cells.keys() - {*reached}
        for place in (place for place in cells if place not in reached):
            message = "this shape is not joined up: this cell shares no side with the rest"
            raise cells[place].error(Code.SHAPE, message)
        return tuple(cells)

    def check_matches(self, kind: Kind) -> None:
        """Refuses a side that no other tile has, or that is written once and looks misspelt."""
        for name in self.terrains.values():
            terrain = self.world.symbol(name)
            others = [other for other in self.terrains.values() if other is not name]
            is_slip = self.uses[terrain] == 1 and terrain not in self.declared
            if self.items[terrain] == 1 or is_slip and nearest(name, others):
                found = name.diagnostic(
                    Code.SHAPE, f"no other {kind.name} has a side `{name}` to match"
                )
                raise SpecError([suggest(found, name, others, "the other sides are")])


def _words(written: Tree) -> list[Text]:
    """Returns the words of a list, or of a sheet's cell such as `field, road`."""
    if isinstance(written, Sequence):
        return [*map(read_words, written)]
    text = read_words(written)
    return [part(text, *found.span()) for found in re.finditer(r"[^\s,،;+/&\[\]-]+", text)]


def _groups(written: Tree) -> list[list[Text]]:
    """Reads one list of sides, a list of such lists, or a cell such as `north east; south west`."""
    if isinstance(written, Sequence):
        is_nested = any(isinstance(entry, Sequence) for entry in written)
        return [*map(_words, written if is_nested else [written])]
    text = read_words(written)
    return [_words(part(text, *found.span())) for found in re.finditer(r"[^;\]\n]+", text)]


def add_pieces(world: World, board: Board) -> None:
    """Prepares a board that holds shapes or tiles, and adds the vars that say how they lie."""
    kind = world.kind_of(board.type.each) if board.type.element else None
    if not (kind and kind.outlines and isinstance(board.topology, Tiling)):
        return
    if board.is_layer:
        message = f"a {kind.name} has a shape or sides, so it must come first in this board's `of`"
        raise board.name.error(Code.SHAPE, message)
    if world.zones[board.cells.start].visible != "all":
        raise board.name.error(Code.SHAPE, "a board of shapes or tiles is seen by everyone")
    if any(world.items[item].zone in board.cells for item in kind.items):
        message = f"a {kind.name} cannot `start` on {board.name}; lay it there in `setup`"
        raise kind.name.error(Code.SHAPE, message)
    board.pieces = Pieces(kind.outlines, board.topology)
    _add_pose(world, kind, "pose", types.between(0, POSES - 1), 0)
    for layer in board.layers.values() if board.pieces.are_tiles else ():
        port = types.between(0, PORTS - 1).or_none
        _add_pose(world, world.kind_of(layer.type.each), "port", port, NONE)
    if not board.pieces.are_tiles:
        clear = [0] * len(board.cells)
        board.covered = Field("covered", "cell", types.BOOL, board.cells.start, clear, True)
        _add_var(world, board.fields, board.name, board.covered)


def _add_pose(world: World, kind: Kind, name: str, type: types.Type, start: int) -> None:
    if not kind.pose:
        kind.pose = Field(name, "item", type, kind.items.start, [start] * len(kind.items), True)
        _add_var(world, kind.fields, kind.name, kind.pose)


def _add_var(world: World, fields: dict[str, Field], holder: Text, var: Field) -> None:
    """Adds a var that only the engine changes."""
    if fold(var.name) in fields:
        message = f"the engine keeps a var `{var.name}` for {holder}; give yours another name"
        raise holder.error(Code.DUPLICATE, message)
    var.read_only = True
    add_field(fields, holder.renamed(var.name), var)
    world.vars.append(var)
