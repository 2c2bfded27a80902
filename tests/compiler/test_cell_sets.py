"""A collection of cells is often a set of bits. That must give just what walking it would."""

import random

import pytest
from helpers import write
from sweeps import size

import ruleset
from interpreter.ir import bits

SPEC = """
ruleset: 1
name: Sets
players: 3
components:
  items:
    pawn: {{per: player, copies: 90, start: box}}
    stone: {{copies: 1, start: bag}}
  zones: {{box: {{of: pawn}}, bag: {{of: stone}}}}
  boards:
    other: {{track: 3, of: pawn}}
    land: {{{shape}, of: pawn, vars: {{wet: false}}}}
define:
  far(c, p): c.{place} if p == P1 else 9 - c.{place}
  mine(c): c.owner == me
phases:
  play:
    turn: |
      repeat {moves}:
        let a = random(land); let b = random(land); let kind = roll(8)
        if kind <= 4 and not empty(box): move random(box) to a
        elif kind == 5: move top(a, 1) to bottom of b
        elif kind == 6: swap a, b
        elif kind == 7 and not empty(a): top(a).owner = random([P1, P2, P3, none])
        else: move top(a, 1) to random(other); b.wet = true
      let kept = [c for c in land if c.owner == me]
      let here = random(land); let way = random([{ways}]); let n = roll(13) - 4
      may wait always
{lines}
actions:
  wait: {{pick: {{c: land, d: "ray(c, {first})"}}, when: [c.owner == me, empty(d)]}}
"""

ASKED = [
    "kept",
    "count(kept)",
    "here in kept",
    "first(kept)",
    "[c for c in land if empty(c) or c.owner == after(me)]",
    "[c for c in land if c.owner != me and not c.wet and not empty(c)]",
    "[c for c in ray(here, way) if not mine(c)]",
    "[c for c in line(here, way) if not empty(c)]",
    "first(c for c in ray(here, way) if not empty(c))",
    "leading(c for c in ray(here, way) if empty(c))",
    "count(leading(c for c in line(here, way) if far(c, me) < 5 and c.owner != P2))",
    "count(c for c in neighbors(here) if mine(c))",
    "[c for c in neighbors(here) if empty(c)]",
    "[c for c in land if c in neighbors(here) or c in ray(here, way)]",
    "[c for c in land if c.PLACE == n]",
    "[c for c in land if far(c, me) == n and c.PLACE != 2]",
    "region(here, [c for c in land if not empty(c)])",
    "region(here, [c for c in land if c.wet or empty(c)])",
    "any(far(c, me) == 1 for c in region(here, kept))",
    "all(empty(c) for c in line(here, way))",
    "empty([c for c in line(here, way) if mine(c)])",
    "[item.owner for c in land for item in c]",
    "other1 in line(here, way)",
    "step(here, way, n) in ray(here, way)",
]
COMPASS = "north, northeast, east, southeast, south, southwest, west, northwest"


def story(folder, shape, engine):
    flat = shape.startswith(("track", "ring"))
    place, ways = ("position", "forward, backward") if flat else ("row", COMPASS)
    lines = "\n".join(f'      say "{{{code.replace("PLACE", place)}}}"' for code in ASKED)
    moves, first = (60 if "19" in shape else 9), "forward" if flat else "east"
    text = SPEC.format(shape=shape, place=place, ways=ways, lines=lines, moves=moves, first=first)
    game = ruleset.load(write(folder / "sets.yaml", text), engine=engine)
    state, chance, told = game.start(1), random.Random(1), []
    for _ in range(40):
        told.append(state.moves())
        state.play(chance.choice(state.moves()))
    return (
        told,
        [event.text for event in state.log()],
        bool(game.compiled.compiler._out.layout.occupancy),
    )


@pytest.mark.parametrize(
    "shape",
    [
        "grid: 8x8",
        "hex: 11x11",
        "ring: 9",
        *size([], ["grid: 3x4", "grid: 1x9", "grid: 19x19", "track: 70"]),
    ],
)
def test_sets_give_what_walks_do(monkeypatch, tmp_path, shape):
    *python, with_sets = story(tmp_path, shape, "python")
    *native, _ = story(tmp_path, shape, "native")
    monkeypatch.setattr(bits, "WIDEST", 0)
    monkeypatch.setattr("ruleset.compiler.moves.random_moves.MOST_SOURCES", 0)
    *walked, still_with_sets = story(tmp_path, shape, "python")
    assert python == native == walked
    assert (with_sets, still_with_sets) == (True, False)


@pytest.mark.parametrize("shape", ["grid: 3x4", "hex: 4x3", "track: 5", "ring: 5"])
def test_a_long_step_is_many_short_ones(make, shape):
    state = make(f"components: {{boards: {{land: {{{shape}}}}}}}").start(1)
    ways = ["forward", "backward"] if "x" not in shape else ["east", "northeast", "southwest"]
    for way in ways:
        for count in range(-7, 8):
            for cell in state.eval("land"):
                there, single = cell, way if count > 0 else f"opposite({way})"
                for _ in range(abs(count)):
                    there = there and state.eval(f"step({there}, {single})")
                assert state.eval(f"step({cell}, {way}, {count})") == there
