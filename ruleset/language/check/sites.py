"""Checks what follows the dot after a board, some cells, or one cell, corner, edge or link."""

from collections.abc import Callable
from functools import partial

from interpreter.ir.topology import Lattice, Tiling
from ruleset.language.check import coerce, pieces, trees
from ruleset.language.typed import types
from ruleset.language.typed.nodes import Apply, Const, Constants, Expr, apply
from ruleset.language.typed.world import Board, World
from ruleset.spec.text.names import fold
from ruleset.spec.text.source import Span

Members = dict[str, Callable[[], Expr]]  # what each word that can follow the dot gives


def of_site(world: World, site: Expr, span: Span) -> Members:
    board, found = world.board_of(site.type), Members()
    site = coerce.present(site)
    if board.type.element:
        found["owner"] = lambda: apply(
            "owner", types.PLAYER.or_none, span, coerce.contents(world, site)
        )
    for word, other in _touching(board).items():
        found[word] = partial(coerce.related, site, board, other, span)
    if board.layers:
        found[fold(board.type.each.name)] = lambda: site
    found |= {
        word: partial(coerce.on_layer, site, board, layer, span)
        for word, layer in board.layers.items()
    }
    return found | _of_tiles(world, board, site, span)


def _touching(board: Board) -> dict[str, Board]:
    """The other sites of the same board, by the word for those that one site touches."""
    host = board.host or board
    if board.is_layer:
        return {}
    if board is host:
        return host.parts
    if board is host.parts.get("corners"):
        return {"cells": host, "edges": host.parts["edges"]}
    return {"ends": host.parts["corners"], "cells": host} if host.topology.tiled else {"ends": host}


def _of_tiles(world: World, board: Board, cells: Expr, span: Span) -> Members:
    if not (board.pieces and board.pieces.are_tiles):
        return {}
    parts = partial(pieces.parts_on, world, cells, span)
    return {"parts": parts, "features": lambda: pieces.distinct(parts(), span)}


def of_sites(world: World, sites: Expr, span: Span) -> Members:
    """The members of a board, or of any collection of its sites."""
    board, found = world.board_of(sites.type.each), Members()
    for word, other in _touching(board).items():
        found[word] = partial(_all_touching, sites, board, other, span)
    for word, layer in board.layers.items():
        found[word] = partial(_on_layer, sites, board, layer, span)
    if isinstance(topology := board.topology, Lattice):
        found["rim"] = lambda: _among(sites, board, topology.rim(), span)
    if isinstance(topology, Tiling) and _is_whole(sites, board):
        found["middle"] = lambda: _named(sites, board, topology.middle(), span)
    if _is_whole(sites, board) or isinstance(sites, Constants) and not board.per_player:
        found |= {word: partial(_named, sites, board, n, span) for word, n in board.names.items()}
    return found | _of_tiles(world, board, sites, span)


def _owner(sites: Expr) -> Expr | None:
    """The player, if the sites are all those of their own board."""
    return sites.args[0] if isinstance(sites, Apply) and sites.op == "own_cells" else None


def _is_whole(sites: Expr, board: Board) -> bool:
    return bool(_owner(sites)) or isinstance(sites, Constants) and sites.values == (*board.cells,)


def own_cells(player: Expr, board: Board, span: Span) -> Expr:
    return apply("own_cells", types.list_of(board.type, board.topology.per_copy), span, player)


def own_cell(player: Expr, board: Board, cell: int, span: Span) -> Expr:
    """A player's cell that lies where `cell` does on the first player's board."""
    if isinstance(player, Const):
        return Const(board.type, span, 0, cell + player.value * board.topology.per_copy)
    return apply("own_cell", board.type, span, player, coerce.number(cell, span))


def _named(sites: Expr, board: Board, cell: int, span: Span) -> Expr:
    player = _owner(sites)
    return own_cell(player, board, cell, span) if player else Const(board.type, span, 0, cell)


def _whole(sites: Expr, other: Board, span: Span) -> Expr:
    """All the sites of another part of the same board, for the same player if it is a player's."""
    player = _owner(sites)
    return (
        own_cells(player, other, span)
        if player
        else coerce.constants(other.type, other.cells, span)
    )


def _among(sites: Expr, board: Board, wanted: list[int], span: Span) -> Expr:
    if isinstance(sites, Constants):
        return coerce.constants(board.type, filter({*wanted}.__contains__, sites.values), span)
    source, site = trees.entry_of(sites)
    return trees.collected(
        site, source, trees.test("in", site, coerce.constants(board.type, wanted, span))
    )


def _all_touching(sites: Expr, board: Board, other: Board, span: Span) -> Expr:
    if _is_whole(sites, board):
        return _whole(sites, other, span)

    def touched(sites: Expr) -> Expr:
        source, site = trees.entry_of(coerce.constants(other.type, other.cells, span))
        near, one = trees.entry_of(coerce.related(site, other, board, span))
        touches = trees.test("any", trees.collected(trees.test("in", one, sites), near))
        return trees.collected(site, source, touches)

    return trees.named(sites, touched)


def _on_layer(sites: Expr, board: Board, layer: Board, span: Span) -> Expr:
    if _is_whole(sites, board):
        return _whole(sites, layer, span)
    source, site = trees.entry_of(sites)
    return trees.collected(coerce.on_layer(coerce.present(site), board, layer, span), source)


def of_player(world: World, player: Expr, span: Span) -> Members:
    """A player's own boards, and the names of their sites."""
    found, player = Members(), coerce.present(player)
    for word, board in reversed(world.boards.items()):
        if board.per_player:
            names = board.names.items()
            found |= {name: partial(own_cell, player, board, cell, span) for name, cell in names}
            found |= {} if board.host else {word: partial(own_cells, player, board, span)}
    return found


def of_item(world: World, item: Expr, span: Span) -> Members:
    """Where an item is, if exactly one board holds its kind."""
    boards = [board for board in world.boards.values() if board.type.element == item.type.present]
    if len(boards) != 1:
        return {}
    board = boards[0]
    cell: Expr = apply("cell_of", board.type.or_none, span, coerce.present(item))
    if board.is_layer and (host := board.host):
        found: Members = {"cell": partial(coerce.on_layer, cell, board, host, span)}
        if host.pieces and host.pieces.are_tiles:
            found["feature"] = partial(pieces.feature_under, world, item, board, span)
        return found
    if not board.covered:
        return {"cell": lambda: cell}

    def covered(item: Expr) -> Expr:
        source, site = trees.entry_of(coerce.constants(board.type, board.cells, span))
        return trees.collected(site, source, trees.test("in", item, coerce.collection(world, site)))

    return {"cell": lambda: cell, "cells": lambda: trees.named(coerce.present(item), covered)}
