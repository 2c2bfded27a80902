"""Describes what stays the same until the spec is edited: boards, pictures, words and rules."""

import hashlib
from typing import NamedTuple
from weakref import WeakKeyDictionary

from pydantic_core import to_json

from ruleset.play.loaded_game import LoadedGame
from ruleset.play.rulebook import rulebook, without_code
from ruleset.saves.format import LONGEST_NAME, LONGEST_NOTE
from ruleset.serve import boards
from ruleset.serve.boards import Json as Json
from ruleset.show import paint
from ruleset.show.surfaces import surfaces
from ruleset.show.templates import capital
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


_layouts: WeakKeyDictionary[LoadedGame, dict[bool, Packed]] = WeakKeyDictionary()


def layout_of(loaded: LoadedGame, with_code: bool = False) -> Packed:
    """Only a sandbox table is sent the code of the rules."""
    known = _layouts.setdefault(loaded, {})
    if with_code not in known:
        known[with_code] = pack(_describe(loaded, with_code))
    return known[with_code]


def page_words(words: Words) -> Json:
    spec = words.game.compiled.document.spec
    return {
        "language": words.language,
        "rightToLeft": words.right_to_left,
        "digits": words.number("0123456789"),
        "phrases": {**phrases(words.language), **words.own_phrases},
        "name": words.line(spec.name),
        "doc": words.prose(spec.doc),
    }


def _describe(loaded: LoadedGame, with_code: bool) -> Json:
    words, look = loaded.words, loaded.look
    rules = rulebook(look) if with_code else without_code(rulebook(look))
    colours = look.seats[: loaded.game.players]
    return {
        **page_words(words),
        "seats": [
            {"name": words.seat(seat), "colour": colour, "ink": paint.ink((colour,))}
            for seat, colour in enumerate(colours)
        ],
        "banner": boards.pictures(look.table),
        "bannerImages": [*map(boards.image_key, look.table.images)],
        "arrangement": [[spot._asdict() for spot in row] for row in look.layout],
        "terms": {
            key: [capital(words.spoken(key)), words.about(key)] for key in words.glossary.about
        },
        "hasScores": look.shows_scores,
        "limits": {"name": LONGEST_NAME, "note": LONGEST_NOTE},
        "kinds": {
            kind: {
                "name": words.spoken(kind),
                "shape": look.shapes[kind],
                "back": look.backs.get(kind, ()),
                "pictures": boards.pictures(stylist),
                "isFull": stylist.is_full,
                "images": [*map(boards.image_key, stylist.images)],
                "backImage": kind in look.back_images and boards.image_key(look.back_images[kind]),
                **({"outlines": boards.outlines_of(look, kind)} if kind in look.pieces else {}),
            }
            for kind, stylist in look.items.items()
        },
        "boards": [boards.describe(look, surface) for surface in surfaces(look.world)],
        "rules": [
            {"heading": heading, "entries": [entry._asdict() for entry in entries]}
            for _, heading, entries in rules
        ],
    }


def images_of(loaded: LoadedGame) -> dict[str, Text]:
    """Returns the images that the spec names, by the key with which a browser asks for each."""
    look = loaded.look
    stylists = look.table, *look.items.values(), *look.boards.values()
    images = [*(image for one in stylists for image in one.images), *look.back_images.values()]
    return {boards.image_key(image): image for image in images}
