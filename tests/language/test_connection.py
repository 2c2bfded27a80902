"""The built-ins of connection, against networkx and brute force, on random boards."""

import random

import networkx as nx
import pytest
from helpers import write
from sweeps import size

import ruleset

SPEC = """
ruleset: 1
name: Walks
players: 1
components:
  boards:
    land:
      SHAPE
      vars: {free: false, group: 0, far: {type: int}, step: 0, inside: false, reached: false}
      PARTS: {vars: {used: false, length: 0}}
  vars:
    start: {type: land}
    goal: {type: land}
    joined: false
    spans: false
    is_ring: false
    longest: 0
define:
  open: "[c for c in land if c.free]"
  used: "[e for e in land.PARTS if e.used]"
setup: |
  let density = roll(5) + 3
  for c in land: c.free = roll(10) <= density
  for e in land.PARTS: e.used = roll(10) <= density; e.length = roll(5)
  start = random(land); goal = random(land)
  let number = 0
  for group in groups(open WAYS):
    number += 1
    for c in group: c.group = number
  for c in region(start, open WAYS): c.reached = true
  let table = distances(start, open WAYS)
  for c in land: c.far = table[c]
  number = 0
  for c in path(start, goal, open WAYS): number += 1; c.step = number
  joined = connected(start, goal, open WAYS)
  spans = connected([land[0], land[1]], [land[-1], land[-2]], open WAYS)
  MORE
phases: {play: {turn: choose wait}}
actions: {wait: {}}
"""
ENCLOSURE = "is_ring = encloses(open)\n  for c in enclosed(open): c.inside = true"
SQUARE, KING = [(0, 1), (1, 0)], [(0, 1), (1, 0), (1, 1), (1, -1)]
HEX = [(0, 1), (1, 0), (1, -1)]
ENGINES = pytest.mark.parametrize("engine", ["python", "native"])
GAMES = size(12, 200)


def load(tmp_path, engine, shape, parts="edges", ways="", more=""):
    text = SPEC.replace("SHAPE", shape).replace("PARTS", parts).replace("MORE", more)
    text = text.replace(" WAYS", f", {ways}" if ways else "")
    return ruleset.load(write(tmp_path / "game.yaml", text), engine=engine)


def column(state, sites, value):
    names, values = (state.eval(f"[{what} for c in {sites}]") for what in ("c", value))
    return dict(zip(names, values, strict=True))


def lattice(state, offsets):
    """Joins cells by their coordinates, without asking the engine what is adjacent."""
    xs, ys = (column(state, "land", f"c.{axis}") for axis in ("column", "row"))
    at = {(xs[cell], ys[cell]): cell for cell in xs}
    graph = nx.empty_graph(xs)
    near = ((cell, at.get((x + dx, y + dy))) for (x, y), cell in at.items() for dx, dy in offsets)
    graph.add_edges_from(pair for pair in near if pair[1])
    return graph


def pairs(state, edges, member):
    ends = (column(state, edges, f"c.{member}[{n}]") for n in (0, 1))
    return dict(
        zip(column(state, edges, "c"), zip(*map(dict.values, ends), strict=True), strict=True)
    )


def assert_walks(state, graph):
    free, group, far, step, reached = (
        column(state, "land", f"c.{name}") for name in ("free", "group", "far", "step", "reached")
    )
    start, goal, cells = state.eval("start"), state.eval("goal"), list(free)
    opened = [cell for cell in cells if free[cell]]
    groups = list(nx.connected_components(graph.subgraph(opened)))
    found = [{c for c in cells if group[c] == n} for n in range(1, max(group.values()) + 1)]
    assert sorted(map(sorted, found)) == sorted(map(sorted, groups))
    distances = nx.single_source_shortest_path_length(graph.subgraph([*opened, start]), start)
    assert {cell: n for cell, n in far.items() if n is not None} == distances
    assert {cell for cell in cells if reached[cell]} == distances.keys()
    passable = graph.subgraph([*opened, start, goal])
    walk = sorted((cell for cell in cells if step[cell]), key=step.get)
    assert state.eval("joined") == nx.has_path(passable, start, goal) == bool(walk)
    if walk:
        assert (walk[0], walk[-1], nx.is_path(passable, walk)) == (start, goal, True)
        assert len(walk) == 1 + nx.shortest_path_length(passable, start, goal)
    assert state.eval("spans") == any(one & {*cells[:2]} and one & {*cells[-2:]} for one in groups)


def drawn(seed, is_hex):
    rng = random.Random(seed)
    rows = (" ".join(rng.choices("x.", [5, 1], k=7)) for _ in range(6))
    lines = (" " * (8 + is_hex * (n % 2)) + row for n, row in enumerate(rows))
    return "\n".join([f"{'hex' if is_hex else 'grid'}: |", *lines])


@ENGINES
@pytest.mark.parametrize(
    ("shape", "offsets"),
    [
        ("grid: 7x5", SQUARE),
        ("hexagon: 5", HEX),
        (drawn(1, False), SQUARE),
        (drawn(2, True), HEX),
        *size([], [("hex: 23x23", HEX)]),
        *size([], [("triangle: 9", HEX), ("grid: 12x12", SQUARE), ("grid: 1x9", SQUARE)]),
    ],
    ids=lambda value: value[:10] if isinstance(value, str) else "",
)
def test_groups_paths_and_enclosure(tmp_path, engine, shape, offsets):
    game, rings = load(tmp_path, engine, shape, more=ENCLOSURE), set()
    for seed in range(2 if "23" in shape else GAMES):
        state = game.start(seed)
        assert_walks(state, graph := lattice(state, offsets))
        others = [cell for cell, free in column(state, "land", "c.free").items() if not free]
        pockets = nx.connected_components(graph.subgraph(others))
        inner = (one for one in pockets if all(graph.degree[c] == 2 * len(offsets) for c in one))
        inside = sorted(cell for one in inner for cell in one)
        assert sorted(state.eval("[c for c in land if c.inside]")) == inside
        assert state.eval("is_ring") == bool(inside)
        rings.add(bool(inside))
    assert shape != "grid: 7x5" or rings == {True, False}


@ENGINES
def test_other_directions(tmp_path, engine):
    game = load(tmp_path, engine, "grid: 9x8", ways="compass")
    for state in map(game.start, range(GAMES)):
        assert_walks(state, lattice(state, KING))


@ENGINES
def test_edges_that_block_a_walk(tmp_path, engine):
    game = load(tmp_path, engine, "hex: 5x4", ways="used")
    for state in map(game.start, range(GAMES)):
        graph = nx.empty_graph(state.eval("land"))
        graph.add_edges_from(pair for pair in pairs(state, "used", "cells").values() if pair[1])
        assert nx.difference(graph, lattice(state, HEX)).size() == 0
        assert_walks(state, graph)


def longest_trail(edges, stops):
    """Tries every walk. Each edge is its two ends and its length."""

    def onward(at, left):
        steps = ((n, a if at == b else b) for n in left for a, b, _ in [edges[n]] if at in (a, b))
        lengths = (edges[n][2] + (0 if to in stops else onward(to, left - {n})) for n, to in steps)
        return max(lengths, default=0)

    starts = {end for edge in edges for end in edge[:2]}
    return max((onward(start, frozenset(range(len(edges)))) for start in starts), default=0)


@ENGINES
def test_a_map_with_double_links(tmp_path, engine):
    rng = random.Random(3)
    links = ("{{from: t{}, to: t{}}}".format(*rng.sample(range(9), 2)) for _ in range(13))
    text = f"graph: [{', '.join(f't{n}' for n in range(9))}]"
    more = "longest = longest_path([e for e in used by e.length], [c for c in land if not c.free])"
    spec = SPEC.replace("{vars: {used", f"{{list: [{', '.join(links)}], vars: {{used")
    spec = spec.replace("SHAPE", text).replace("PARTS", "links").replace("MORE", more)
    game = ruleset.load(
        write(tmp_path / "game.yaml", spec.replace(" WAYS", ", used")), 1, {}, engine
    )
    assert any(name.endswith("_2") for name in game.start(0).eval("land.links"))
    for state in map(game.start, range(3 * GAMES)):
        ends, lengths = pairs(state, "used", "ends"), column(state, "used", "c.length")
        graph = nx.empty_graph(state.eval("land"))
        graph.add_edges_from(ends.values())
        assert_walks(state, graph)
        stops = state.eval("[c for c in land if not c.free]")
        edges = [(*ends[name], lengths[name]) for name in ends]
        assert state.eval("longest") == longest_trail(edges, stops)


@ENGINES
def test_the_longest_road_on_hexagons(tmp_path, engine):
    game = load(tmp_path, engine, "hexagon: 2", more="longest = longest_path(used)")
    for state in map(game.start, range(GAMES)):
        edges = [(*ends, 1) for ends in pairs(state, "used", "ends").values()]
        assert state.eval("longest") == longest_trail(edges, ())


@ENGINES
def test_a_search_that_would_take_too_long_is_a_fault_at_its_line(tmp_path, engine):
    game = load(tmp_path, engine, "grid: 9x9", more="longest = longest_path(land.edges)")
    with pytest.raises(ruleset.PlayError, match=r"game.yaml:36:.*steps"):
        game.start(0)


@pytest.mark.parametrize(
    ("shape", "counts"),
    [("hexagon: 3", [19, 54, 72]), ("triangle: 3", [6, 22, 27]), ("grid: 4x3", [12, 20, 31])],
)
def test_corners_and_edges_are_shared(tmp_path, shape, counts):
    state = load(tmp_path, "python", shape).start(0)
    assert state.eval("[count(land), count(land.corners), count(land.edges)]") == counts
    assert state.eval("all(between(e.ends[0], e.ends[1]) == e for e in land.edges)")
    assert state.eval("all(between(c, n) in c.edges for c in land for n in neighbors(c))")
    assert state.eval("all(c in k.cells for c in land for k in c.corners)")
