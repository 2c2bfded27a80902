"""Shapes and tiles, against brute force on random boards."""

import cmath
import random

import networkx as nx
import pytest
from helpers import write
from sweeps import size

import ruleset

ENGINES = pytest.mark.parametrize("engine", ["python", "native"])
SPEC = """
ruleset: 1
name: Laying
players: 1
components:
  items:
    piece: {{flips: {flips}, start: box, list: [{pieces}]}}
  zones: {{box: {{of: piece}}}}
  boards:
    land: {{{board}, of: piece,
      vars: {{size: {{per: 0..5, start: 0}}, done: {{per: 0..5, start: false}}}}}}
phases: {{play: {{turn: may lay | other always}}}}
actions:
  lay:
    pick: {{piece: box, place: "placements(piece, land)"}}
    do: move piece to place
"""
LIFT = "\n  other: {pick: {cell: land}, when: not empty(cell), do: move top(cell) to box}"


def load(tmp_path, engine, board, flips, pieces, other):
    text = SPEC.format(board=board, flips=str(flips).lower(), pieces=", ".join(pieces))
    return ruleset.load(write(tmp_path / "game.yaml", text.rstrip() + other), engine=engine)


def rounded(point):
    return complex(round(point.real, 3), round(point.imag, 3))


class Plane:
    """A board's cells as points, which are turned and flipped by plain geometry."""

    def __init__(self, state, sides):
        self.sides, self.up = sides, cmath.exp(1j * cmath.pi / (2 if sides == 4 else 3))
        columns = (state.eval(f"[{what} for c in land]") for what in ("c", "c.column", "c.row"))
        self.points = {cell: x + y * self.up for cell, x, y in zip(*columns, strict=True)}
        self.cells = {rounded(point): cell for cell, point in self.points.items()}
        self.ways = [self.posed(self.up, n * 360 // sides, False) for n in range(sides)]

    def posed(self, point, angle, flipped):
        return (-point.conjugate() if flipped else point) * cmath.exp(-1j * cmath.pi * angle / 180)

    def poses(self, flips):
        return [(n * 360 // self.sides, f) for n in range(self.sides) for f in {False, flips}]

    def beyond(self, cell, side):
        return self.cells.get(rounded(self.points[cell] + self.ways[side]))


def lays(state):
    """Yields each move that lays a piece, with its piece, cell, angle and whether it is flipped."""
    for move in state.moves():
        if move.action == "lay":
            _, piece, place = str(move).split()
            cell, angle, *flipped = place.split("/")
            yield move, piece, cell, int(angle), bool(flipped)


SHAPES = {"dot": "x", "bar": "xxx", "ell": "x./x./xx", "ess": ".xx/xx.", "cup": "x.x/xxx"}


@ENGINES
@pytest.mark.parametrize(
    ("board", "sides", "flips"),
    [("grid: 6x5", 4, True), ("hexagon: 4", 6, True), *size([], [("grid: 12x9", 4, False)])],
)
def test_shapes(tmp_path, engine, board, sides, flips):
    pieces = [f"{{id: {name}, shape: {shape}}}" for name, shape in SHAPES.items()]
    game, rng = load(tmp_path, engine, board, flips, pieces, LIFT), random.Random(1)
    plane, laid = Plane(state := game.start(0), sides), {}

    def covered(piece, cell, angle, flipped):
        rows = enumerate(reversed(SHAPES[piece].split("/")))
        drawn = (x + y * plane.up for y, row in rows for x, mark in enumerate(row) if mark == "x")
        points = [plane.posed(point, angle, flipped) for point in drawn]
        first = min(points, key=lambda point: (rounded(point).imag, point.real))
        return frozenset(plane.cells.get(rounded(plane.points[cell] + p - first)) for p in points)

    for _ in range(size(14, 150)):
        free = plane.points.keys() - {cell for cells in laid.values() for cell in cells}
        every = (
            (piece, covered(piece, cell, *pose))
            for piece in SHAPES.keys() - laid.keys()
            for cell in free
            for pose in plane.poses(flips)
        )
        offered = {(piece, covered(piece, *how)): move for move, piece, *how in lays(state)}
        assert offered.keys() == {(piece, cells) for piece, cells in every if cells <= free}
        assert len(offered) == len([*lays(state)])
        if offered and (not laid or rng.random() < 0.7):
            piece, laid[piece] = choice = rng.choice([*offered])
            state.play(offered[choice])
        else:
            state.play(f"other {rng.choice(sorted(laid.pop(rng.choice(sorted(laid)))))}")
        on = {cell: piece for piece, cells in laid.items() for cell in cells}
        assert state.eval("[top(c) for c in land]") == [*map(on.get, plane.points)]


NAMES = {
    4: ["north", "east", "south", "west"],
    6: ["northeast", "east", "southeast", "southwest", "west", "northwest"],
}
MEASURE = """
  other:
    do: |
      for c in land: c.size = 0; c.done = false
      for c in land:
        let n = 0
        for part in c.parts: c.size[n] = count(part.cells); c.done[n] = part.complete; n += 1
"""


@ENGINES
@pytest.mark.parametrize(
    ("board", "sides", "flips"), [("grid: open, limit: 12", 4, False), ("hex: 4x3", 6, True)]
)
def test_tiles_and_their_features(tmp_path, engine, board, sides, flips):
    rng, tiles = random.Random(2), {}
    for n in range(12):
        terrains = rng.choices(["sea", "wood"], k=sides)
        joins = (
            [side for side in range(sides) if terrains[side] == one] for one in ("sea", "wood")
        )
        tiles[f"tile{n}"] = terrains, [one for one in joins if len(one) > 1 and rng.random() < 0.7]
    pieces = [
        f"{{id: {name}, sides: {terrains}, joins: {[[NAMES[sides][n] for n in j] for j in joins]}}}"
        for name, (terrains, joins) in tiles.items()
    ]
    text = [piece.replace(", joins: []", "") for piece in pieces]
    game = load(tmp_path, engine, board, flips, text, MEASURE)
    plane = Plane(game.start(0), sides)
    ways = [*map(rounded, plane.ways)]

    def look(tile, angle, flipped):
        """A tile in one pose, as its parts. Each is a terrain and some sides."""
        terrains, joins = tiles[tile]
        to = [ways.index(rounded(plane.posed(way, angle, flipped))) for way in plane.ways]
        alone = ([n] for n in range(sides) if not any(n in join for join in joins))
        return frozenset((terrains[j[0]], frozenset(to[n] for n in j)) for j in (*joins, *alone))

    def touching(laid, cell, parts):
        """Yields each part, with each laid part that one of its sides meets."""
        for part in parts:
            for side in part[1]:
                there, facing = plane.beyond(cell, side), (side + sides // 2) % sides
                yield from ((part, there, one) for one in laid.get(there, ()) if facing in one[1])

    for seed in range(size(2, 20)):
        state, laid, left = game.start(seed), {}, {*tiles}
        while True:
            cells = plane.points.keys() - laid.keys()
            if "open" in board:
                near = {plane.beyond(cell, side) for cell in laid for side in range(sides)}
                cells &= near or {state.eval("land.middle")}
            looks = {(tile, look(tile, *pose)) for tile in left for pose in plane.poses(flips)}
            fitting = {
                (tile, cell, parts)
                for tile, parts in looks
                for cell in cells
                if all(own[0] == other[0] for own, _, other in touching(laid, cell, parts))
            }
            offered = {(t, cell, look(t, *pose)): move for move, t, cell, *pose in lays(state)}
            assert (offered.keys(), len(offered)) == (fitting, len([*lays(state)]))
            if not offered:
                break
            tile, cell, laid[cell] = choice = rng.choice([*offered])
            left.remove(tile)
            state.play(offered[choice])
        graph = nx.empty_graph((cell, part) for cell in laid for part in laid[cell])
        for cell in laid:
            met = touching(laid, cell, laid[cell])
            graph.add_edges_from(((cell, own), (there, other)) for own, there, other in met)
        state.play("other")
        features = {part: whole for whole in nx.connected_components(graph) for part in whole}
        for cell in laid:
            wanted = []
            for whole in (features[cell, part] for part in laid[cell]):
                beyond = {plane.beyond(at, side) for at, part in whole for side in part[1]}
                wanted.append((len({at for at, _ in whole}), beyond <= {*laid, None}))
            found = zip(state.eval(f"{cell}.size"), state.eval(f"{cell}.done"), strict=True)
            assert sorted(one for one in found if one[0]) == sorted(wanted)
        assert state.eval("count(land.features)") == nx.number_connected_components(graph)
