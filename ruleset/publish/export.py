"""Renders pieces as PNG images."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ruleset.publish.inventory import Piece
from ruleset.publish.typesetter import Typesetter

PAGES_AT_ONCE = 40  # so that a large deck is not all in memory


class Page(NamedTuple):
    """A grid of sides, each in a cell of this many millimetres."""

    sides: list[int]
    cell: tuple[float, float]
    columns: int = 1
    rows: int = 1
    bleed: float = 0.0


class Renderer:
    def __init__(self, setter: Typesetter, pieces: Sequence[Piece]) -> None:
        self._setter = setter
        self._sides, self.numbers = setter.sides(pieces)

    def pngs(self, pages: Sequence[Page], dpi: float) -> Iterator[bytes]:
        for start in range(0, len(pages), PAGES_AT_ONCE):
            own = pages[start : start + PAGES_AT_ONCE]
            sides: dict[int, Any] = {
                number: self._sides[number] for page in own for number in page.sides
            }
            places = {number: place for place, number in enumerate(sides)}
            listed = [
                page._replace(sides=[places[n] for n in page.sides])._asdict() for page in own
            ]
            yield from self._setter.pngs(
                "images", {"sides": [*sides.values()], "pages": listed}, dpi
            )


def file_names(pieces: Sequence[Piece]) -> dict[str, str]:
    """Returns a name for each piece's key. No two differ only in case, which Windows ignores."""
    names, taken = {}, set[str]()
    for piece in pieces:
        name = piece.key[:100]
        while name.casefold() in taken:
            name += "_"
        taken.add(name.casefold())
        names[piece.key] = name
    return names


def images(
    setter: Typesetter, pieces: Sequence[Piece], dpi: int, bleed: float
) -> Iterator[tuple[str, bytes]]:
    """Yields the name and the bytes of each file. Pieces that have the same back share its file."""
    renderer, names = Renderer(setter, pieces), file_names(pieces)
    pages, backs = dict[str, Page](), dict[str, list[int]]()
    for piece in pieces:
        extra = bleed if piece.form == "card" else 0.0
        page = Page(
            [renderer.numbers[piece.key, False]],
            (piece.size[0] + 2 * extra, piece.size[1] + 2 * extra),
            bleed=extra,
        )
        pages[f"{names[piece.key]}.png"] = page
        known = backs.setdefault(piece.kind, [])
        if piece.back and (back := renderer.numbers[piece.key, True]) not in known:
            known.append(back)
            name = f"{names[piece.key] if known[1:] else piece.kind}.back.png"
            pages[name] = page._replace(sides=[back])
    yield from zip(pages, renderer.pngs([*pages.values()], dpi), strict=True)
