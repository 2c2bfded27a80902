"""Each spec has one mistake about a board. `»` stands before what the error must point at."""

import pytest
from helpers import write
from test_errors import check

import ruleset

PIECES = """\
components:
  items:
    piece:
      start: box
      list: [{}]
  zones: {{box: {{of: piece}}}}
  boards: {{land: {{grid: open, limit: 1, of: piece}}}}
"""
LANE = "{id: lane, copies: 9, sides: [road, road, road, road]}"


@pytest.mark.parametrize(
    ("pieces", "code", "words"),
    [
        ("{id: gap, shape: x.»x}", "shape", "not joined up"),
        ("{id: kink, shape: »x./.x}", "shape", "not joined up"),
        ("{id: odd, shape: x»o}", "shape", "`x` for a cell"),
        (
            LANE + ", {id: pier, sides: [road, »sea, road, road]}",
            "shape",
            "no other piece has a side `sea`",
        ),
        (
            LANE + ", {id: slip, copies: 2, sides: [road, »raod, road, road]}",
            "shape",
            "did you mean `road`?",
        ),
        (LANE + ", {id: short, sides: »[road, road]}", "shape", "4 sides, not 2"),
        (LANE + ", {id: »blank}", "shape", "has no `sides`"),
        (LANE[:-1] + ", joins: [north, »suoth]}", "unknown-name", "did you mean `south`?"),
        (
            "{id: t, copies: 2, sides: [a, b, a, b], joins: [north, »east]}",
            "shape",
            "cannot be joined",
        ),
    ],
)
def test_pieces(make, pieces, code, words):
    check(make, PIECES.format(pieces), code, words)


@pytest.mark.parametrize(
    ("board", "code", "words"),
    [
        (
            "graph: [rome, ostia], links: {list: [{from: rome, to: »ostai}]}",
            "unknown-name",
            "did you mean `ostia`?",
        ),
        ("graph: [rome, ostia], links: {list: [{from: rome, to: »rome}]}", "shape", "to itself"),
        ("graph: [rome, ostia], links: {list: [»{from: rome}]}", "shape", "has no `to`"),
        ("grid: 3x3, limit: »4", "shape", "only a board that is `open`"),
        ("grid: open, limit: »99", "limit", "more than 4,096 cells"),
        ("hexagon: »1000000", "limit", "more than 4,096 cells"),
        ("track: 3, edges: »{of: pawn}", "shape", "it can have `links`"),
        ("grid: 3x3, visible: »owner", "shape", "needs `per: player`"),
    ],
)
def test_boards(make, board, code, words):
    check(make, f"components: {{boards: {{land: {{{board}}}}}}}", code, words)


def test_a_link_to_no_place_is_reported_at_its_cell(make, tmp_path):
    write(tmp_path / "links.csv", "from,to\nrome,ostia\nostia,capau\n")
    with pytest.raises(ruleset.SpecError) as caught:
        make(
            "components: {boards: {land: {graph: [rome, ostia, capua], links: {list: links.csv}}}}"
        )
    (found,) = caught.value.diagnostics
    assert (found.file.endswith("links.csv"), found.line, found.column) == (True, 3, 7)
    assert "did you mean `capua`?" in found.message


@pytest.mark.parametrize("engine", ["python", "native"])
@pytest.mark.parametrize(
    ("cell", "words"), [("e3", "more than 1 from its middle"), ("c3", "does not fit there")]
)
def test_a_tile_that_cannot_be_laid_is_a_fault_at_its_line(make, engine, cell, words):
    setup = "setup: |\n  for c in [land.c3, land.d3]: move top(box) to c\n"
    setup += f"  move top(box) to land.{cell}"
    with pytest.raises(ruleset.PlayError, match=rf"game.yaml:10:.*{words}"):
        make(PIECES.format(LANE) + setup, engine=engine).start(1)


def test_a_place_is_the_same_in_any_letter_case_or_width(make, tmp_path):
    write(tmp_path / "links.csv", "From;To\nRome;Ostia\nｒｏｍｅ;Capua\nOSTIA;capua\n")
    state = make("components: {boards: {land: {graph: links.csv}}}").start(1)
    assert state.eval("land.links") == ["Rome_Ostia", "Rome_Capua", "Ostia_Capua"]
