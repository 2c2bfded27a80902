"""Declares a board: a zone for each of its sites, and the sites' attrs, effects and vars."""

from interpreter.ir import NONE
from interpreter.ir.incidence import Between, Corners, Edges, Links
from interpreter.ir.topology import Graph, Tiling, Topology
from ruleset.diagnostics import nearest, unknown_name
from ruleset.diagnostics.codes import Code
from ruleset.language.check import coerce, operators, scripts, tables
from ruleset.language.check.expressions import ExpressionChecker
from ruleset.language.declare import links, topologies
from ruleset.language.declare.attrs import Attr
from ruleset.language.declare.variables import add_field, kind_named, read_var, refuse_too_many
from ruleset.language.typed import types
from ruleset.language.typed.nodes import Const, Expr
from ruleset.language.typed.scope import Scope, read_signature
from ruleset.language.typed.types import Type
from ruleset.language.typed.world import MAX_CELLS, Board, Field, Kind, World, Zone
from ruleset.spec import model
from ruleset.spec.model.fields import read_code
from ruleset.spec.parse import yaml_tree
from ruleset.spec.text.names import fold
from ruleset.spec.text.source import Text


def add_board(checker: ExpressionChecker, name: Text, spec: model.Board) -> None:
    world, copies = checker.world, checker.world.players if spec.per else 1
    if spec.visible == "owner" and not spec.per:
        assert spec.visible
        raise spec.visible.error(Code.SHAPE, "`visible: owner` needs `per: player`")
    kinds = _kinds(world, spec.of)
    topology = topologies.topology_of(checker, name, spec, _room(world) // copies)
    topology = topology.relocated(topology.sites.start, copies) if spec.per else topology
    key = world.declare(name, "a board")
    if spec.per and (key in world.player_fields or key in world.piles):
        raise name.error(
            Code.DUPLICATE, f"every player already has a `{name}`; choose another name"
        )
    board = _add_sites(world, name, topology, kinds, spec)
    if not spec.per:
        world.values[key] = coerce.constants(board.type, board.cells, name.span)
    for word in (word for word in spec.parts if (word == "links") == topology.tiled):
        have = "`corners` and `edges`" if topology.tiled else "`links`"
        raise spec.parts[word].at.error(Code.SHAPE, f"{name} has no `{word}`; it can have {have}")

    def add_part(word: str, sites: Between) -> None:
        written = spec.parts.get(word)
        own = _kinds(world, written.of if written else [])
        part = _add_sites(world, name.renamed(f"{name}.{word}"), sites, own, spec, board)
        board.parts[word], part.is_implied = part, written is None

    if isinstance(topology, Tiling) and spec.parts:
        add_part("corners", corners := Corners(topology, len(world.zones)))
        add_part("edges", Edges(topology, corners, len(world.zones)))
    elif spec.links:
        add_part("links", Links(topology, _pairs(name, spec, topology), len(world.zones)))


def _room(world: World) -> int:
    return MAX_CELLS - sum(len(board.cells) for board in world.boards.values())


def _kinds(world: World, names: list[Text]) -> list[Kind]:
    for n, name in enumerate(names):
        for first in (other for other in names[:n] if fold(other) == fold(name)):
            raise name.duplicate(first, f"`{name}` is in this list twice")
    return [kind_named(world, name) for name in names]


def _pairs(name: Text, spec: model.Board, topology: Topology) -> list[tuple[int, int]]:
    """Returns the ends of the listed links, and then those of any other adjacent cells."""
    first, size = topology.sites.start, topology.per_copy
    pairs = links.ends_of(name, links.listed(spec), topology.names[:size])
    known = {frozenset(pair) for pair in pairs}
    others = ((a, b - first) for a, near in enumerate(topology.adjacent[:size]) for b in near)
    pairs += ((a, b) for a, b in others if a < b and frozenset((a, b)) not in known)
    if not pairs:
        raise name.error(Code.SHAPE, f"{name} has no links; give them under `links.list`")
    return pairs


def _add_sites(
    world: World,
    name: Text,
    topology: Topology,
    kinds: list[Kind],
    spec: model.Board,
    host: Board | None = None,
) -> Board:
    """Declares some sites, with a zone at each for every kind of item that they hold."""
    board = _new_board(world, name, topology, kinds[0] if kinds else None, spec, host)
    own = zip(topology.names[: topology.per_copy], topology.sites, strict=False)
    names = topology.aliases if isinstance(topology, Between) else dict(own)
    board.names, taken = {fold(cell): site for cell, site in names.items()}, set[str]()
    for cell, site in names.items():
        others = (
            other for other in world.boards.values() if other.per_player and other is not board
        )
        if (
            spec.per
            and any(fold(cell) in other.names for other in others)
            or not spec.per
            and (fold(cell) in world.values or fold(cell) in world.declared)
        ):
            taken.add(cell)
        elif not spec.per:
            # The place of a graph keeps where it was written, so that an error can point there.
            world.declare(cell if isinstance(cell, Text) else name.renamed(cell), "a cell")
            world.values[fold(cell)] = Const(board.type, name.span, 0, site)
    # A cell whose name is taken, as on a second grid, is written `board.cell`.
    _add_zones(world, board, spec, [f"{name}.{c}" if c in taken else c for c in topology.names])
    topology.names = [*map(str, topology.names)]
    labels = [zone.name for zone in world.zones[board.cells.start :]]
    for kind in kinds[1:]:
        sites, label = topology.relocated(len(world.zones)), name.renamed(f"{name}.{kind.name}")
        layer = board.layers[fold(kind.name)] = _new_board(world, label, sites, kind, spec, board)
        cells = (one.partition(".")[2] if spec.per else one for one in labels)
        _add_zones(world, layer, spec, [f"{cell}.{kind.name}" for cell in cells])
    return board


def _new_board(
    world: World,
    name: Text,
    topology: Topology,
    kind: Kind | None,
    spec: model.Board,
    host: Board | None,
) -> Board:
    if len(topology.sites) > _room(world):
        message = f"{topologies.TOO_MANY}, counting corners, edges, links and each kind in `of`"
        raise name.error(Code.LIMIT, message)
    if fold(name) in world.boards:
        raise name.error(Code.DUPLICATE, f"`{name}` would have two meanings; rename the kind")
    type = Type("cell", str(name), kind.type if kind else None)
    board = Board(name, topology, type, {}, host=host, per_player=bool(spec.per))
    world.boards[fold(name)] = board
    return board


def _add_zones(world: World, board: Board, spec: model.Board, labels: list[str]) -> None:
    name, topology, visible = str(board.name), board.topology, str(spec.visible or "all")
    kind = world.kind_of(board.type.each) if board.type.element else None
    for index, (label, cell) in enumerate(zip(labels, topology.names, strict=True)):
        owner = index // topology.per_copy if board.per_player else None
        whole = str(label) if owner is None else f"P{owner + 1}.{label}"
        world.zones.append(Zone(whole, name, str(cell), kind, visible, owner, name))


def add_fields(checker: ExpressionChecker, board: Board, spec: model.Board) -> None:
    """Adds the vars, attrs and effects of a board's cells, and those of its other sites."""
    sections: list[tuple[Board, model.Sites | model.Links]] = [(board, spec)]
    sections += (
        (board.parts[word], own) for word, own in spec.parts.items() if word in board.parts
    )
    for sites, written in sections:
        for key, var in written.vars.items():
            with checker.attempt([key]):
                add_field(sites.fields, key, read_var(checker, key, var, "cell", sites.cells))
        if isinstance(written, model.Links):
            links.add_attrs(checker, sites, written, links.listed(spec))
        else:
            _add_attrs(checker, sites, written)
    for sites in (board, *board.parts.values()) if board.per_player else ():
        seats = [n // sites.topology.per_copy for n in range(len(sites.cells))]
        field = Field("player", "cell", types.PLAYER, sites.cells.start, seats)
        sites.fields.setdefault("player", field)


def _add_attrs(checker: ExpressionChecker, board: Board, spec: model.Sites) -> None:
    """Adds the attrs and effects, and then any coordinates whose names are still free."""
    for name, written in spec.attrs.items():
        with checker.attempt([name]):
            add_field(board.fields, name, _attr(checker, board, name, written))
    for signature, codes in spec.effects.items():
        with checker.attempt([signature]):
            name, params = read_signature(signature, "an effect")
            attr = Attr.of_code(name, "effect", params)
            add_field(board.fields, name, _effects(checker, board, attr, codes))
    if isinstance(spec, model.Board) and spec.abilities:
        name = board.name.renamed("abilities")
        attr = Attr.of_code(name, "abilities")
        with checker.attempt():
            add_field(board.fields, name, _effects(checker, board, attr, spec.abilities))
    for key, values in board.topology.coordinates().items():
        type = types.between(1, max(values))
        board.fields.setdefault(key, Field(key, "cell", type, board.cells.start, values))


def _like(board: Board) -> list[int]:
    """Returns, for each cell, the one that its values are written for. That is P1's, if any."""
    return [*board.cells[: board.topology.per_copy]] * board.topology.copies


def _attr(checker: ExpressionChecker, board: Board, name: Text, written: yaml_tree.Tree) -> Field:
    """Reads an attr that is written as a list of cells, as values by cell, or as a drawing."""
    first = board.cells.start
    if isinstance(written, yaml_tree.Sequence):
        marked = {_cell(board, entry) for entry in written}
        return Field(str(name), "cell", types.BOOL, first, [int(c in marked) for c in _like(board)])
    if isinstance(written, yaml_tree.Mapping):
        if any(isinstance(value, yaml_tree.Mapping) for value in written.values()):
            return _keyed_attr(checker, board, name, written)
        codes = {_cell(board, cell): read_code(value).span for cell, value in written.items()}
    else:
        codes = topologies.drawing(board, written)
    scope = Scope.of("an attr")
    found = {cell: checker.constant(code, scope) for cell, code in codes.items()}
    nodes: list[Expr] = list(found.values())
    type = operators.common_type(nodes) if nodes else types.INT
    absent = 0 if type.kind == "bool" else NONE
    values = [found[cell].value if cell in found else absent for cell in _like(board)]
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
    return attr.field(name, "cell", board.cells.start, [*map(given.get, _like(board))])


def _effects(
    checker: ExpressionChecker, board: Board, attr: Attr, codes: dict[Text, Text]
) -> Field:
    assert attr.scripts
    name, given = attr.scripts.name, {}
    for cell, code in codes.items():
        with checker.attempt():
            given[_cell(board, cell)] = (scripts.add(checker, attr.scripts, cell, code, {}),)
    return attr.field(name, "cell", board.cells.start, [*map(given.get, _like(board))])


def _cell(board: Board, name: yaml_tree.Tree) -> int:
    if not isinstance(name, Text):
        raise name.error(Code.SHAPE, "the name of a cell is due here")
    if fold(name) not in board.names:
        first, *_, last = [*board.names] * 2
        hint = "; use `,` between names" if "،" in name else f", which runs from {first} to {last}"
        places = board.names if isinstance(board.topology, Graph | Between) else {}
        hint = "" if nearest(fold(name), places) else hint
        raise unknown_name(name, f"`{name}` is not a cell of {board.name}{hint}", places)
    return board.names[fold(name)]
