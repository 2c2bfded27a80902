"""Values and ids that are written with digits."""

import pytest
from helpers import legal, play, zone
from test_errors import check

DECK = """\
components:
  enums: {rank: [2, 3, 10, J, A]}
  items:
    card:
      attrs: {rank: rank}
      list: [{id: "{rank}_of_{suit}", each: {suit: suit, rank: rank}}, {id: 10X, rank: 10}]
  vars: {wanted: {type: rank, start: 3}, seen: {per: rank, start: 0}}
"""


@pytest.mark.parametrize(
    ("code", "value"),
    [
        ("10X.rank", "10"),
        ("10X.rank == 10 and 10 == 10X.rank and 10X.rank != 2", True),
        ("3 < 10X.rank < J", True),
        ("count(c for c in deck if c.rank in 2..3)", 6),
        ("count(c for c in deck if c.rank in [2, A])", 6),
        ("10 in [c.rank for c in deck]", True),
        ("wanted == 2_of_clubs.rank", False),
        ("seen[10] + 1_000", 1000),
    ],
)
def test_a_number_beside_an_enum_is_its_value(make, code, value):
    assert make(DECK).start(1).eval(code) == value


def test_they_are_picked_and_stored(make):
    ask = 'actions: {wait: {pick: {r: rank}, do: "seen[r] += 1; wanted = 10; move 10X to pile"}}'
    state = make(DECK + ask).start(1)
    assert legal(state) == {"wait 2", "wait 3", "wait 10", "wait J", "wait A"}
    play(state, "wait 3")
    assert (state.eval("seen[3]"), state.eval("wanted"), zone(state, "pile")) == (1, "10", ["10X"])


@pytest.mark.parametrize(
    ("text", "code", "words"),
    [
        (DECK + "setup: n = »10X.rank + 1", "type", "a named value"),
        (DECK + "setup: wanted = »4", "type", "a named value"),
        ("components: {enums: {rank: [»02]}}", "shape", "at least one letter"),
        ("components: {zones: {»12: {of: card}}}", "shape", "at least one letter"),
    ],
)
def test_mistakes(make, text, code, words):
    check(make, text, code, words)
