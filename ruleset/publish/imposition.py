"""Lays pieces out on sheets of paper. All lengths are in millimetres, from a sheet's top left."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from ruleset.publish.inventory import Piece

PAPERS = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}
SIDE_MARGIN = 10.0  # It has the cut marks and the sheet's version.
END_MARGIN = 6.0
TOKEN_GAP = 2.0


class Placement(NamedTuple):
    """Where one side of a piece lies. Of a large piece, a sheet shows only the part in `window`."""

    piece: Piece
    x: float
    y: float
    is_back: bool = False
    window: tuple[float, float, float, float] | None = None


class Sheet(NamedTuple):
    """One page. `part` is the row and the column of a large piece's page, counted from 1."""

    placements: list[Placement]
    bleed: float = 0.0
    part: tuple[int, int] | None = None

    def cuts(self) -> tuple[list[float], list[float]]:
        """Returns where the cut marks go, across and down. Only a regular grid has any."""
        sizes = [one.window[2:] if one.window else one.piece.size for one in self.placements]
        if len({*sizes}) > 1:
            return [], []
        (width, height), own = sizes[0], self.placements
        xs = {x for one in own for x in (one.x, one.x + width)}
        ys = {y for one in own for y in (one.y, one.y + height)}
        return sorted({round(x, 3) for x in xs}), sorted({round(y, 3) for y in ys})


def impose(
    pieces: Sequence[Piece], paper: str, bleed: float, with_backs: bool
) -> tuple[list[Sheet], int]:
    """Returns the sheets, and how many of them, from the first on, are fronts and backs in turn."""
    width, height = PAPERS[paper]
    room = width - 2 * SIDE_MARGIN, height - 2 * END_MARGIN
    two_sided, one_sided = list[Sheet](), list[Sheet]()

    def batch(piece: Piece) -> tuple[bool, bool, tuple[float, float]]:
        """Pieces of one batch share sheets. Shapes differ in size, and are packed in rows."""
        return (
            piece.form != "card",
            with_backs and bool(piece.back),
            (0, 0) if piece.form == "shape" else piece.size,
        )

    def fits(piece: Piece) -> bool:
        return piece.form != "board" and piece.size[0] <= room[0] and piece.size[1] <= room[1]

    for (is_flat, has_back, _), group in groupby(sorted(filter(fits, pieces), key=batch), batch):
        own = [piece for piece in group for _ in piece.items]
        is_square_cut = not is_flat or own[0].is_square
        own_bleed = 0.0 if is_flat else bleed
        gap = 2 * own_bleed if is_square_cut else TOKEN_GAP
        for sheet in _packed(own, room, gap, (width, height)):
            (two_sided if has_back else one_sided).append(Sheet(sheet, own_bleed))
            if has_back:
                # The sheet is turned over its long edge, so left and right change places.
                backs = [
                    one._replace(x=width - one.x - one.piece.size[0], is_back=True) for one in sheet
                ]
                two_sided.append(Sheet(backs, own_bleed))
    for piece in (piece for piece in pieces if not fits(piece)):
        one_sided += [sheet for _ in piece.items for sheet in _split(piece, room, (width, height))]
    return [*two_sided, *one_sided], len(two_sided)


def _packed(
    pieces: list[Piece], room: tuple[float, float], gap: float, paper: tuple[float, float]
) -> Iterator[list[Placement]]:
    """Fills sheets row by row. A grid of equal pieces is centred as if it were full."""
    pieces = sorted(pieces, key=lambda piece: -piece.size[1])
    (width, height), left, top = pieces[0].size, SIDE_MARGIN, END_MARGIN
    if all(piece.size == (width, height) for piece in pieces):
        counts = [
            max(1, int(space / (size + gap) + 1e-6))
            for space, size in zip(room, (width, height), strict=True)
        ]
        room = counts[0] * (width + gap) - gap, counts[1] * (height + gap) - gap
        left, top = (paper[0] - room[0]) / 2, (paper[1] - room[1]) / 2
    sheet, x, y, row = list[Placement](), 0.0, 0.0, 0.0
    for piece in pieces:
        if x + piece.size[0] > room[0] + 1e-6:
            x, y, row = 0.0, y + row + gap, 0.0
        if y + piece.size[1] > room[1] + 1e-6:
            yield sheet
            sheet, x, y, row = [], 0.0, 0.0, 0.0
        sheet.append(Placement(piece, left + x, top + y))
        x, row = x + piece.size[0] + gap, max(row, piece.size[1])
    yield sheet


def _split(piece: Piece, room: tuple[float, float], paper: tuple[float, float]) -> Iterator[Sheet]:
    """Cuts a piece into the fewest equal parts that each fit on a sheet."""
    columns, rows = (
        math.ceil(size / space - 1e-6) for size, space in zip(piece.size, room, strict=True)
    )
    width, height = piece.size[0] / columns, piece.size[1] / rows
    for row in range(rows):
        for column in range(columns):
            window = column * width, row * height, width, height
            placed = Placement(
                piece, (paper[0] - width) / 2, (paper[1] - height) / 2, window=window
            )
            yield Sheet([placed], part=(row + 1, column + 1) if rows * columns > 1 else None)
