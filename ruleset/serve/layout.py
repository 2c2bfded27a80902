"""Describes what stays the same until the spec is edited: boards, pictures, words and rules."""

import hashlib
from typing import NamedTuple
from weakref import WeakKeyDictionary

from pydantic_core import to_json

from ruleset.play.loaded_game import LoadedGame
from ruleset.play.rulebook import rulebook
from ruleset.serve import boards
from ruleset.serve.boards import Json as Json
from ruleset.show import paint
from ruleset.show.faces import Stylist
from ruleset.show.words import Words, phrases
from ruleset.spec.text.source import Text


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
        "banner": boards.pictures(look.table),
        "kinds": {
            kind: {
                "name": words.spoken(kind),
                "shape": look.shapes[kind],
                "back": look.backs.get(kind, ()),
                "pictures": boards.pictures(stylist),
                "isFull": stylist.is_full,
                "images": _image_keys(kind, stylist),
                **({"outlines": boards.outlines_of(look, kind)} if kind in look.pieces else {}),
            }
            for kind, stylist in look.items.items()
        },
        "boards": [boards.describe(look, surface) for surface in boards.surfaces(look.world)],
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
