import pytest
from helpers import legal

BOARDS = """
components:
  boards:
    comb: {hex: 3x3, of: pawn}
    road: {track: size + 1, attrs: {toll: {road2: 5}, paint: "hearts . clubs ."}}
    loop: {ring: 4, of: pawn}
    land:
      graph: {rome: [ostia, capua], ostia: [], capua: [naples], naples: [], malta: []}
      attrs: {port: [ostia, malta]}
    wide: {grid: 28x1}
phases:
  play: {turn: choose visit}
actions:
  visit:
    pick: {cell: "neighbors(comb.a1)"}
"""


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("neighbors(comb.b2)", [f"comb.{cell}" for cell in ("b3", "c2", "c1", "b1", "a2", "a3")]),
        ("[distance(comb.a1, comb.c3), distance(comb.c1, comb.a3)]", [4, 2]),
        ("step(comb.a1, north if n == 0 else east)", None),
        ("ray(road2, forward) + neighbors(road1)", ["road3", "road4", "road2"]),
        ("[c.toll for c in road] + [road3.position]", [None, 5, None, None, 3]),
        ("[c.paint for c in road]", ["hearts", None, "clubs", None]),
        ("ray(loop3, forward)", ["loop4", "loop1", "loop2"]),
        ("line(loop1, backward)", ["loop1", "loop4", "loop3", "loop2"]),
        ("distance(loop1, loop4)", 1),
        ("neighbors(capua)", ["rome", "naples"]),
        ("[distance(naples, c) for c in land if c.port]", [3, None]),
        ("step(z1, east)", "aa1"),
    ],
)
def test_shapes(make, expression, value):
    assert make(BOARDS).start(1).eval(expression) == value


def test_a_cell_whose_name_is_taken_is_written_with_its_board(make):
    assert legal(make(BOARDS).start(1)) == {"visit comb.a2", "visit comb.b1"}


def test_a_size_can_be_a_param(make):
    assert make(size=5).start(1).eval("[count(field), e5.row]") == [25, 5]
