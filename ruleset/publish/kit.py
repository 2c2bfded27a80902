"""Makes the PDF of a print-and-play kit."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ruleset.publish.imposition import PAPERS, Sheet, impose
from ruleset.publish.inventory import Piece
from ruleset.publish.typesetter import Typesetter
from ruleset.show.words import Words
from ruleset.spec.load.revisions import present_revision


class Kit(NamedTuple):
    """`two_sided` counts the pages, from the first on, that are fronts and backs in turn."""

    pdf: bytes
    pages: int
    two_sided: int


def version_of(words: Words) -> str:
    """Returns the git revision if there is one, and a hash that changes with any file or param."""
    game, document = words.game, words.game.compiled.document
    whole = json.dumps([[source.text for source in document.sources], game.params], sort_keys=True)
    digest = hashlib.sha256(whole.encode()).hexdigest()[:6]
    return " · ".join(filter(None, [present_revision(Path(document.name)), digest]))


def make_kit(
    setter: Typesetter, pieces: Sequence[Piece], paper: str, bleed: float, with_backs: bool
) -> Kit:
    words = setter.words
    sheets, two_sided = impose(pieces, paper, bleed, with_backs)
    sides, numbers = setter.sides(pieces)
    title, version = words.line(words.game.name), version_of(words)

    def label(number: int, sheet: Sheet) -> str:
        parts = [
            title,
            version,
            words.say("page {number} of {count}", number=number, count=len(sheets)),
        ]
        if sheet.part:
            place = {
                "name": sheet.placements[0].piece.name,
                "row": sheet.part[0],
                "column": sheet.part[1],
            }
            parts.append(words.say("{name}: row {row}, column {column}", **place))
        return " · ".join(parts)

    pages = [
        {
            "placements": [
                [numbers[p.piece.key, p.is_back], p.x, p.y, p.window] for p in sheet.placements
            ],
            "bleed": sheet.bleed,
            "cuts": sheet.cuts(),
            "label": label(number, sheet),
        }
        for number, sheet in enumerate(sheets, 1)
    ]
    data = {"title": title, "paper": PAPERS[paper], "sides": sides, "sheets": pages}
    return Kit(setter.pdf("kit", data), len(sheets), two_sided)
