"""The tweaks that the docs show, applied as they are printed there."""

import re

import pytest
import test_pompeii
import test_sunset
from helpers import ROOT, apply_diff, legal, play, write, zone
from test_sunset import COAST, FOREST


@pytest.fixture
def tweak(tmp_path):
    def edit(name, page, index):
        diff = re.findall(r"```diff\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)[index]
        assert max(len(re.findall(f"^[{sign}]", diff, re.MULTILINE)) for sign in "+-") <= 3
        text = apply_diff((ROOT / f"specs/{name}.yaml").read_text("utf-8"), diff)
        return write(tmp_path / f"{name}.yaml", text)

    return edit


def test_a_gate_scores_two(tweak):
    state = test_pompeii.escape("e2", spec=tweak("pompeii", "README.md", 0))
    assert play(state, "step e2 e1").scores == [2, 0]


def test_a_bumped_piece_is_lost_for_good(tweak):
    spec = tweak("pompeii", "docs/games/pompeii.md", 0)
    state = test_pompeii.arrange("move city5 to P1.hand", pieces_at=["", "e5"], spec=spec)
    play(state, "place city5 e5")
    assert (state.eval("[p.owner for p in lost]"), len(zone(state, "P2.supply"))) == ([1], 11)


def test_pieces_may_step_diagonally(tweak):
    spec = tweak("pompeii", "docs/games/pompeii.md", 1)
    assert legal(test_pompeii.escape("c2", spec=spec)) == {"step c2 d1", "step c2 d2"}
    assert legal(test_pompeii.escape("a9", lava="a8 b9", spec=spec)) == {"step a9 b8"}


def test_a_painter_can_be_used_twice(tweak):
    state = test_sunset.arrange(
        painter="collector", spec=tweak("sunset", "docs/games/sunset.md", 0)
    )
    for _ in range(2):
        play(state, "draw_extra")
        test_sunset.next_turn(play(state, f"pass {zone(state, 'P1.hand')[0]}"))
    assert (len(zone(state, "P1.hand")), legal(state, "draw_extra")) == (3, set())


def test_a_sale_needs_two_shared_features(tweak):
    spec = tweak("sunset", "docs/games/sunset.md", 1)
    display = ["wants_forest", "wants_forest_noon", "wants_forest_sunset"]
    state = play(test_sunset.arrange(studio=[FOREST], display=display, spec=spec), f"pass {COAST}")
    assert legal(state) == {f"sell {FOREST} wants_forest_sunset", "skip"}


@pytest.mark.parametrize(
    ("painter", "verb", "points"),
    [("dreamer", "pass", 1), ("dreamer", "paint", 0), ("dealer", "pass", 0)],
)
def test_a_sixth_painter_scores_when_passing(tweak, painter, verb, points):
    state = test_sunset.arrange(painter=painter, spec=tweak("sunset", "docs/games/sunset.md", 2))
    assert play(state, f"{verb} {COAST}").scores == [points, 0]
