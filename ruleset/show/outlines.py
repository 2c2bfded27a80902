"""Draws shapes and tiles from their outlines, so that they need no picture in the spec.

A drawing shows an item as it is written, before any turn or flip. A cell is 100 wide, `y` runs
downward, and the origin is the middle of the first cell that the item covers.
"""

import colorsys
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import cycle
from typing import NamedTuple

from interpreter.ir import NONE
from interpreter.ir.spots import MIDDLE, PORTS_PER_SIDE
from interpreter.ir.topology import Place, Tiling
from ruleset.language.typed.pieces import Pieces
from ruleset.show.paint import TINT

CELL = 100
DARK, GROUND, PATH = "#3b2f24", "#a9cf7d", "#f6efdc"
AREAS = ("#c98a52", "#6fb1e0", "#3f8f4f", "#e5c454", "#a98bd1", "#9a9a9a", "#e0736b", "#58c2b0")
ALONG_A_SIDE = (0.14, 0.5, 0.86)  # where its three ports lie
INWARD = 0.66  # how far from the middle toward its port a follower stands
GOLDEN_TURN = 0.381966  # of the colour wheel, which keeps any run of hues well apart


class Stroke(NamedTuple):
    """An SVG path. It is filled if its `width` is 0, and otherwise drawn as a line."""

    colour: str  # or TINT
    path: str
    width: float = 0


def offset_of(tiling: Tiling, place: Place) -> complex:
    """Returns how far a cell lies from another, in cells, given the columns and rows between."""
    return complex(place[0] + place[1] * tiling.row_shift, -place[1] * tiling.row_pitch)


def port_point(tiling: Tiling, port: int) -> complex:
    """Returns where a follower on a port stands, in cells from the middle of its tile."""
    if port == MIDDLE:
        return 0j
    side, third = divmod(port, PORTS_PER_SIDE)
    start, end = _sides(tiling)[side]
    return (start + (end - start) * ALONG_A_SIDE[third]) * INWARD


def terrain_colours(pieces: Pieces) -> dict[int, str]:
    outlines, areas = pieces.outlines, cycle(AREAS)
    paths = dict(zip(sorted(outlines.paths), cycle((PATH, *AREAS[1:]))))
    fixed = paths | {outlines.ground: GROUND}
    return {terrain: fixed.get(terrain) or next(areas) for terrain in outlines.terrains}


def shape_colour(number: int) -> str:
    """Returns the colour of the nth shape of a kind, for one that has no owner and no look."""
    shades = colorsys.hls_to_rgb(number * GOLDEN_TURN % 1, 0.62 + 0.08 * (number % 3 - 1), 0.55)
    return "#" + "".join(f"{round(255 * shade):02x}" for shade in shades)


def _sides(tiling: Tiling) -> list[tuple[complex, complex]]:
    corners = [*tiling.corners.values()]
    return [*zip(corners, [*corners[1:], corners[0]], strict=True)]


def _at(*points: complex) -> str:
    return " ".join(f"{CELL * point.real:.1f} {CELL * point.imag:.1f}" for point in points)


def polygon(*points: complex) -> str:
    return f"M{_at(*points)}z"


def shape_drawing(pieces: Pieces, id: int) -> list[Stroke]:
    tiling = pieces.tiling
    middles = [offset_of(tiling, place) for place in pieces.footprints[id, 0]]
    cells = "".join(polygon(*(at + corner for corner in tiling.corners.values())) for at in middles)
    lines = [(at + start, at + end) for at in middles for start, end in _sides(tiling)]

    def key(line: tuple[complex, complex]) -> tuple[float, float]:
        return round(sum(line).real, 3), round(sum(line).imag, 3)

    uses = Counter(map(key, lines))
    border = "".join(f"M{_at(*line)}" for line in lines if uses[key(line)] == 1)
    return [Stroke(TINT, cells), Stroke("#ffffff55", cells, 1.5), Stroke(DARK, border, 5)]


def tile_drawing(pieces: Pieces, id: int, colours: dict[int, str]) -> list[Stroke]:
    """Draws the ground, then the paths, then the areas, and last what is in the middle."""
    outlines, outline, sides = pieces.outlines, pieces.outlines.by_id[id], _sides(pieces.tiling)
    joined = [[pieces.tiling.sides.index(way) for way in join] for join in outline.joins]
    joined += ([n] for n in range(len(sides)) if not any(n in one for one in joined))
    parts = [(outline.sides[own[0]], sorted(own)) for own in joined]
    paths = [(colours[terrain], own) for terrain, own in parts if terrain in outlines.paths]
    areas = [(t, own) for t, own in parts if t not in outlines.paths and t != outlines.ground]
    if outlines.ground != NONE:
        found = [Stroke(colours[outlines.ground], polygon(*(start for start, _ in sides)))]
    else:
        found = [
            Stroke(GROUND if terrain in outlines.paths else colours[terrain], polygon(0j, *side))
            for terrain, side in zip(outline.sides, sides, strict=True)
        ]
    gate = max((own for _, own in areas), key=len, default=[])[:1]
    found += _paths(paths, [sum(side) / 2 for side in sides], gate)
    for terrain, own in areas:
        if outlines.ground != NONE or own[1:]:
            inside, border = _area(sides, own)
            found += [Stroke(colours[terrain], inside), Stroke(DARK, border, 3)]
    if outline.middle != NONE:
        house = polygon(-0.17 + 0.17j, -0.17 - 0.06j, -0.23j, 0.17 - 0.06j, 0.17 + 0.17j)
        found += [Stroke(colours[outline.middle], house), Stroke(DARK, house, 3)]
    return [stroke for stroke in found if stroke.path]


def _paths(
    paths: Sequence[tuple[str, list[int]]], middles: Sequence[complex], gate: list[int]
) -> Iterator[Stroke]:
    """Paths that join no other side meet in the middle. A lone one runs on to the side `gate`."""
    ends = sum(len(own) == 1 for _, own in paths)
    for colour, own in paths:
        first, *others = (middles[side] for side in own + gate * (ends == len(own) == 1))
        curves = [f"Q0 0 {_at(other)}" for other in others] or ["L0 0"]
        line = "".join(f"M{_at(first)}{curve}" for curve in curves)
        yield from (Stroke(DARK, line, 14), Stroke(colour, line, 10))
    if ends > 1:
        yield Stroke(DARK, polygon(*(0.14 * 1j**turn * (1 + 1j) / 2**0.5 for turn in range(4))))


def _area(sides: Sequence[tuple[complex, complex]], own: list[int]) -> tuple[str, str]:
    """Returns an area that runs along some sides, and the curves that close it between them."""
    inside, border = f"M{_at(sides[own[0]][0])}", ""
    for side, following in zip(own, [*own[1:], own[0]], strict=True):
        end, start = sides[side][1], sides[following][0]
        curve = "" if start == end else f"Q0 0 {_at(start)}"
        inside += f"L{_at(end)}{curve}"
        border += curve and f"M{_at(end)}{curve}"
    return f"{inside}z", border
