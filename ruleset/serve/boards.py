"""Describes the boards to a browser: where each site lies, and how shapes and tiles are drawn."""

import hashlib
from collections.abc import Iterator
from typing import Any

from interpreter.ir.spots import FLIPPED, PORTS, POSES, angle_of
from interpreter.ir.topology import Tiling, column_letters
from ruleset.language.typed.pieces import Pieces
from ruleset.language.typed.world import Board
from ruleset.show import outlines, paint, placing
from ruleset.show.faces import Stylist
from ruleset.show.look import Look
from ruleset.show.styles import Layer
from ruleset.show.surfaces import Surface
from ruleset.show.templates import plainly
from ruleset.spec.text.source import Text

Json = dict[str, Any]


def pictures(stylist: Stylist) -> list[list[paint.Shape]]:
    return [list(layer.picture) for layer in stylist.layers]


def image_key(image: Text) -> str:
    """A key changes with the image's path, so that a page does not keep one from before an edit."""
    return hashlib.sha256(ascii([image.source.file, str(image)]).encode()).hexdigest()[:16]


def point(at: complex) -> list[float]:
    return [round(at.real, 3), round(at.imag, 3)]


def describe(look: Look, surface: Surface) -> Json:
    board, zones = surface.board, look.words.program.zones
    first, topology = zones[surface.cells.start], board.topology
    sites: list[Json] = [{"zone": zones[cell].name} for cell in surface.cells]
    found = {"role": surface.role, "host": surface.host, "kind": first.kind, "cells": sites}
    if surface.role == "layer":
        return found
    for site, cell, place in zip(sites, surface.cells, _places(look, board), strict=True):
        site |= {"name": look.words.spoken(zones[cell].short_name), **place}
    return found | {
        "name": look.words.spoken((board.host or board).name),
        "owner": first.owner,
        "shape": topology.shape,
        "tiled": topology.tiled,
        "regular": topology.is_regular,
        "grows": topology.grows,
        "columns": topology.columns,
        "links": [] if board.parts or board.host else placing.links(board),
        "pictures": pictures(look.boards[board.name]),
        "images": [*map(image_key, look.boards[board.name].images)],
        "term": plainly((board.host or board).name),
        "turns": board.name in look.turned,
        "legend": [*_legend(look, board)],
    }


def _places(look: Look, board: Board) -> Iterator[Json]:
    host = board.host or board
    boxes, tiling = look.maps.get(host.name) or placing.boxes(host), board.topology
    if board.host:
        yield from ({"points": [*map(point, ends)]} for ends in placing.spans(board, boxes))
        return
    for number, box in enumerate(boxes):
        place: Json = {key: round(value, 3) for key, value in box._asdict().items()}
        if isinstance(tiling, Tiling):
            column, row = tiling.places[number]
            place |= {"column": column_letters(column), "row": row + 1}
        yield place


def _fixed_symbol(layer: Layer) -> str:
    symbol = layer.captions.get("symbol")
    return str(symbol.line) if symbol and not symbol.blanks else ""


def _signs(look: Look, stylist: Stylist) -> Iterator[Json]:
    """Yields each case of a style that has a symbol or a picture, or a colour and words."""
    for number, layer in enumerate(stylist.layers):
        is_explained = layer.name and layer.paint and look.words.about(layer.name)
        if layer.name and (layer.picture or layer.image or _fixed_symbol(layer) or is_explained):
            yield {
                **({"image": stylist.images.index(layer.image)} if layer.image else {}),
                "term": plainly(layer.name),
                **layer.paint,
                "symbol": _fixed_symbol(layer),
                "ink": paint.ink(layer.paint["colour"]) if "colour" in layer.paint else "",
                "title": look.words.spoken(layer.name),
                "pictures": [number],
            }


def _legend(look: Look, board: Board) -> Iterator[Json]:
    """Yields the signs of the sites, and those of any items that fill them, with their terrains."""
    own = {sign["title"]: sign for sign in _signs(look, look.boards[board.name])}
    yield from own.values()
    if board.type.element and look.shapes[kind := board.type.each.name] == "tile":
        signs = _signs(look, look.items[kind])
        yield from ({**sign, "ofItem": True} for sign in signs if sign["title"] not in own)
    for terrain, colour in look.terrains[board.type.each.name].items() if board.pieces else ():
        yield {"colour": [colour], "title": look.words.spoken_value("enum", terrain)}


def outlines_of(look: Look, kind: str) -> list[Json]:
    """Returns the drawing of each of a kind's shapes or tiles, in the order of their ids."""
    pieces, found = look.pieces[kind], []
    for number, id in enumerate(pieces.outlines.by_id):
        middles = [outlines.offset_of(pieces.tiling, at) for at in pieces.footprints[id, 0]]
        corners = [at + corner for at in middles for corner in pieces.tiling.corners.values()]
        xs, ys = [corner.real for corner in corners], [corner.imag for corner in corners]
        strokes = (
            outlines.tile_drawing(pieces, id, look.terrains[kind])
            if pieces.are_tiles
            else outlines.shape_drawing(pieces, id)
        )
        found.append(
            {
                "strokes": strokes,
                "box": [min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys)],
                "colour": outlines.shape_colour(number),
                "isTile": pieces.are_tiles,
            }
        )
    return found


def outline_number(look: Look, pieces: Pieces, item: int) -> int:
    return [*pieces.outlines.by_id].index(look.world.items[item].id)


def posed(look: Look, pieces: Pieces, item: int, pose: int) -> Json:
    """Says how to flip, turn and then shift an item's drawing, so that it lies in a pose."""
    origin = outlines.offset_of(pieces.tiling, pieces.origin(look.world.items[item].id, pose))
    angle = angle_of(pieces.tiling, pose)
    return {"flipped": pose >= FLIPPED, "angle": angle, "shift": point(origin)}


def placement(look: Look, board: Board, item: int | None, spot: int) -> Json:
    """Returns the zones that a placement covers, first cell first, and the item's pose there."""
    assert board.pieces
    (cell, pose), zones = divmod(spot, POSES), look.words.program.zones
    if item is None:
        angle = angle_of(board.pieces.tiling, pose)
        return {"covers": [zones[cell].name], "pose": {"flipped": pose >= FLIPPED, "angle": angle}}
    cells = board.pieces.covered(look.world.items[item].id, pose, cell)
    return {"covers": [zones[n].name for n in cells], "pose": posed(look, board.pieces, item, pose)}


def feature(look: Look, spot: int) -> Json:
    """Returns the zone of a feature's tile, and where on that tile to mark the feature."""
    (cell, port), program = divmod(spot, PORTS), look.words.program
    tiling = program.board_with(cell).topology
    assert isinstance(tiling, Tiling)
    return {"zone": program.zones[cell].name, "at": point(outlines.port_point(tiling, port))}
