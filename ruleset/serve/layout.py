"""Describes what stays the same until the spec is edited: boards, pictures, words and rules."""

import hashlib
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from pydantic_core import to_json

from ruleset.language.typed.world import Board
from ruleset.play.loaded_game import LoadedGame
from ruleset.play.rulebook import rulebook
from ruleset.show import paint, placing
from ruleset.show.faces import Stylist
from ruleset.show.styles import Layer
from ruleset.show.words import Words, phrases
from ruleset.spec.text.source import Text

Json = dict[str, Any]


class Packed(NamedTuple):
    """A JSON body, and a hash of it that serves as its ETag.

    The stamp depends on nothing but the body, so it cannot reveal a change that the seat did not
    see.
    """

    body: bytes
    stamp: str


def pack(data: Json) -> Packed:
    body = to_json(data)
    return Packed(body, hashlib.sha256(body).hexdigest()[:16])


_layouts: WeakKeyDictionary[LoadedGame, Packed] = WeakKeyDictionary()


def layout_of(loaded: LoadedGame) -> Packed:
    if loaded not in _layouts:
        _layouts[loaded] = pack(_describe(loaded))
    return _layouts[loaded]


def page_words(words: Words) -> Json:
    spec = words.game.compiled.document.spec
    return {
        "language": words.language,
        "rightToLeft": words.right_to_left,
        "digits": words.number("0123456789"),
        "phrases": {**phrases(words.language), **words.own_phrases},
        "name": words.line(spec.name),
        "doc": words.line(spec.doc or ""),
    }


def _describe(loaded: LoadedGame) -> Json:
    words, look = loaded.words, loaded.look
    colours = look.seats[: loaded.game.players]
    return {
        **page_words(words),
        "seats": [
            {"name": words.seat(seat), "colour": colour, "ink": paint.ink((colour,))}
            for seat, colour in enumerate(colours)
        ],
        "banner": _pictures(look.table),
        "kinds": {
            kind: {
                "name": words.spoken(kind),
                "shape": look.shapes[kind],
                "back": look.backs.get(kind, ()),
                "pictures": _pictures(stylist),
                "isFull": stylist.is_full,
                "images": _image_keys(kind, stylist),
            }
            for kind, stylist in look.items.items()
        },
        "boards": [_board(loaded, board) for board in look.world.boards.values()],
        "rules": [
            {"heading": heading, "entries": [entry._asdict() for entry in entries]}
            for heading, entries in rulebook(look)
        ],
    }


def images_of(loaded: LoadedGame) -> dict[str, Text]:
    """Returns the items' images, by the key with which a browser asks for each."""
    return {
        key: image
        for kind, stylist in loaded.look.items.items()
        if stylist.printer
        for key, image in zip(_image_keys(kind, stylist), stylist.printer.images, strict=True)
    }


def _image_keys(kind: str, stylist: Stylist) -> list[str]:
    """A key changes with the image's path, so that a page does not keep one from before an edit."""
    images = enumerate(stylist.printer.images if stylist.printer else ())
    return [pack({"image": [kind, number, ascii(str(image))]}).stamp for number, image in images]


def _pictures(stylist: Stylist) -> list[list[paint.Shape]]:
    return [list(layer.picture) for layer in stylist.layers]


def _fixed_symbol(layer: Layer) -> str:
    symbol = layer.captions.get("symbol")
    return str(symbol.line) if symbol and not symbol.blanks else ""


def _board(loaded: LoadedGame, board: Board) -> Json:
    words, look, zones = loaded.words, loaded.look, loaded.game.program.zones
    boxes, stylist = look.maps.get(board.name) or placing.boxes(board), look.boards[board.name]
    signs = (
        (number, layer)
        for number, layer in enumerate(stylist.layers)
        if layer.name and (layer.picture or _fixed_symbol(layer))
    )
    return {
        "name": words.spoken(board.name),
        "shape": board.topology.shape,
        "tiled": board.topology.tiled,
        "columns": board.topology.columns,
        "kind": zones[board.cells.start].kind,
        "cells": [
            {
                "zone": zones[cell].name,
                "name": words.spoken(zones[cell].short_name),
                **{key: round(value, 3) for key, value in box._asdict().items()},
            }
            for cell, box in zip(board.cells, boxes, strict=True)
        ],
        "links": placing.links(board),
        "pictures": _pictures(stylist),
        "legend": [
            {
                **layer.paint,
                "symbol": _fixed_symbol(layer),
                "ink": paint.ink(layer.paint["colour"]) if "colour" in layer.paint else "",
                "title": words.spoken(layer.name or ""),
                "pictures": [number],
            }
            for number, layer in signs
        ],
    }
