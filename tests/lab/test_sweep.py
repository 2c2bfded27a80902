import pytest
from helpers import write
from labs import DUEL, as_json, rows_in, timeless
from sweeps import size

GOALS = "goals:\n  P1 has a small edge: {expect: '55% < win_share[P1] < 72%', games: 600}\n"


def ranked(found):
    return [cell["values"] for cell in sorted(found["cells"], key=lambda cell: cell["rank"])]


def test_the_goals_rank_the_cells(cli, tmp_path):
    spec = write(tmp_path / "duel.yaml", DUEL + GOALS)
    found = as_json(cli, "sweep", spec, "--vary", "edge=0..1,3", "--engine", "python")
    assert ranked(found) == [{"edge": 1}, {"edge": 0}, {"edge": 3}]
    assert [cell["goals"][0]["verdict"] for cell in found["cells"]] == [
        "failed",
        "passed",
        "failed",
    ]
    assert found["findings"] == ["Shown to meet every goal: edge=1."]
    alone = as_json(cli, "simulate", spec, "--set", "edge=1", "--games", 600)
    assert found["cells"][1]["intervals"] == alone["intervals"]


def test_a_grid_with_players_and_no_goals(cli, duel_file, tmp_path):
    args = "sweep", duel_file, "--vary", "edge=2,0", "--vary", "players=2..3", "--games", 200
    found = as_json(cli, *args, "--csv", "games.csv", "--jobs", 1)
    assert [cell["edge"] for cell in ranked(found)] == [0, 0, 2, 2]
    assert timeless(found) == timeless(as_json(cli, *args, "--jobs", 3))
    rows = rows_in(tmp_path / "games.csv")
    assert [(row["params.edge"], row["players"], bool(row["score_P3"])) for row in rows[::200]] == [
        ("2", "2", False),
        ("2", "3", True),
        ("0", "2", False),
        ("0", "3", True),
    ]


def test_a_goal_keeps_its_mixed_bots_and_its_players(cli, tmp_path):
    goals = """goals:
  luck rules: {expect: win_share_by_bot.greedy < 90%, bots: [greedy, random], players: 2}
  few ties: ties < 90%
"""
    spec = write(tmp_path / "duel.yaml", DUEL + goals)
    two, three = as_json(cli, "sweep", spec, "--vary", "players=2,3", "--games", 30)["cells"]
    assert [goal["bots"] for goal in two["goals"]] == [["greedy", "random"], ["random"] * 2]
    assert [goal["goal"] for goal in three["goals"]] == ["few ties"]


def test_with_no_goal_for_these_players_it_claims_nothing(cli, tmp_path):
    spec = write(tmp_path / "duel.yaml", DUEL + "goals: {few: {expect: ties < 1, players: 3}}\n")
    found = as_json(cli, "sweep", spec, "--vary", "edge=0,1", "--games", 5)
    assert found["findings"] == ["No goal applies to these cells, so they are not ranked."]
    team = as_json(cli, "sweep", "co-op", "--vary", "players=1,2", "--games", 5)
    assert team["findings"] == found["findings"]
    out = cli("sweep", spec, "--vary=edge=0,1", "--games=5", "--bots=random", "--html=page.html")[1]
    assert "Rank" not in out + (tmp_path / "page.html").read_text("utf-8")
    assert found["ranked"] is False


def test_the_default_games_go_by_the_slower_end(cli, overlay, monkeypatch):
    monkeypatch.setattr("ruleset.lab.run.batch.USUAL_STEPS", size(8_000_000, 40_000_000))
    spec = overlay("phases: {play: {until: turn == 5 * size}}")
    sizes = [
        {
            cell["games"]
            for cell in as_json(cli, "sweep", spec, "--vary", v, "--bots=greedy", "--no-check")[
                "cells"
            ]
        }
        for v in ("size=1,9", "size=9,1", "size=1")
    ]
    assert sizes[0] == sizes[1] and max(sizes[0]) < min(sizes[2])


def test_cells_that_require_rules_out_are_named(cli, duel_file):
    found = as_json(cli, "sweep", duel_file, "--vary", "edge=4,5", "--set", "luck=5", "--games", 5)
    assert (ranked(found), found["left_out"]) == ([{"edge": 4}], ["edge=5"])


def test_a_cell_with_faults_comes_last(cli, tmp_path):
    spec = write(tmp_path / "duel.yaml", DUEL + "  odd: 1 // (P1.score - 1)\n")
    args = "sweep", spec, "--vary", "edge=0,3", "--games", 60, "--bots", "random", "--seed", 1
    assert ranked(as_json(cli, *args, status=1)) == [{"edge": 3}, {"edge": 0}]
    assert "of 60 games with edge=0 failed" in cli(*args)[2]


@pytest.mark.parametrize(
    ("vary", "words"),
    [
        ("edge", "write NAME=VALUE"),
        ("edge=0,1,7", "--vary:1:10: error[bad-option] `edge` cannot be set to `7`"),
        ("edge=0,,1", "cannot be set to ``"),
        ("egde=1", "did you mean `edge`?"),
        ("edge=3..1", "from low to high"),
        ("edge=0..99999999999", "1,000 at most"),
        ("edge=0..40 --vary luck=0..40", "1,681 cells"),
        ("edge=1 --vary edge=2", "given twice"),
        ("edge=1 --set edge=2", "given twice"),
        ("players=2..4", "is for 2..3 players, not 4"),
        ("players=2..3 --bots greedy,random", "3 for the 3 seats"),
    ],
)
def test_every_cell_is_checked_before_any_is_played(cli, duel_file, vary, words):
    status, out, err = cli("sweep", duel_file, "--games", 10**12, "--vary", *vary.split())
    assert (status, out, words in err) == (2, "", True), err
