import json
import math

import pytest
from helpers import write
from labs import DUEL

from ruleset.lab.goals.bounds import Bounds, Evaluator
from ruleset.language.syntax.parser import parse_goal
from ruleset.spec.text.source import Text


@pytest.fixture
def tested(cli, tmp_path):
    def run(expect, *options, games=400, more=""):
        goal = f"goals:\n  fair: {{expect: '{expect}', bots: random, games: {games}{more}}}\n"
        status, out, _ = cli("test", write(tmp_path / "duel.yaml", DUEL + goal), *options)
        return status, json.loads(out) if "--json" in options else out

    return run


EVEN = "max(win_share) - min(win_share) < 0.2"


def test_a_goal_passes(tested):
    assert tested(EVEN) == (0, "no tests passed, 1 goal met\n")


def test_a_goal_fails_at_its_line(tested):
    status, out = tested(EVEN, "--set", "edge=2")
    assert status == 1 and f"duel.yaml:{DUEL.count(chr(10)) + 1}:19: error[goal] fair: " in out
    assert "`max(win_share) - min(win_share)` is 5" in out and out.endswith("1 goal missed\n")


def test_too_few_games_to_tell(tested):
    status, found = tested(EVEN, "--json", games=20)
    (goal,), (warning,) = found["goals"], found["diagnostics"]
    assert (status, goal["verdict"], warning["code"]) == (0, "unclear", "too-few-games")
    assert "too few games to tell" in warning["message"]
    assert tested(EVEN, "--strict", games=20)[0] == 1
    assert tested(EVEN, "--strict", "--games", goal["games_needed"], games=20)[0] == 0


def test_each_number_of_players_is_checked(tested):
    status, found = tested("win_share[0] > 42%", "--json", more=", players: 2..3")
    assert [(g["players"], g["verdict"]) for g in found["goals"]] == [(2, "passed"), (3, "failed")]
    assert status == 1 and "with 3 players" in found["diagnostics"][0]["message"]


def test_params_metrics_and_cards_can_be_named(tested):
    expect = "points > 3 + edge and metrics.six < 1 / count(players) and min(started_with) > .3"
    assert tested(expect, "--strict")[0] == 0


def test_a_goal_whose_games_fail_fails(cli, tmp_path):
    text = (
        DUEL
        + "  odd: 1 // (me.score - 1)\ngoals:\n  g: {expect: ties < 1, bots: random, games: 50}\n"
    )
    status, out, _ = cli("test", write(tmp_path / "duel.yaml", text))
    assert status == 1 and "failed, as does --seed" in out


def test_choosing_goals(tested):
    assert tested("ties > 90%", "--no-goals")[0] == 0
    assert (tested("ties > 90%", "--only", "FAIR")[0], tested(EVEN, "--only", "x")[0]) == (1, 2)


def test_a_variant_is_held_to_the_goals_of_its_base(cli, tested, tmp_path):
    tested(EVEN)
    text = "extends: duel.yaml\nparams: {edge: 2}\n"
    assert cli("test", write(tmp_path / "variant.yaml", text))[0] == 1
    assert cli("test", write(tmp_path / "variant.yaml", text + "goals: {fair: null}\n"))[0] == 0


FIGURES = {
    ("a",): Bounds(0.4, 0.5, 0.6),
    ("b",): Bounds(-0.1, 0.1, 0.2),
    ("never",): Bounds(-math.inf, math.nan, math.inf),
}


@pytest.mark.parametrize(
    ("code", "holds"),
    [
        ("a < 0.7", True),
        ("a < 60%", None),
        ("a <= 60%", True),
        ("a > 0.6", False),
        ("a >= 0.6", None),
        ("0.3 < a < 0.7", True),
        ("0.3 < a < 0.35", False),
        ("a > 0.5 or b < 1", True),
        ("a > 0.5 or b > 1", None),
        ("a > 0.5 and b > 1", False),
        ("not a > 0.5", None),
        ("not (a > 0.7)", True),
        ("a - b > 0.19", True),
        ("a - b > 0.21", None),
        ("-a * b > -0.13", True),
        ("-a * b > -0.11", None),
        ("b / a < 0.51", True),
        ("a / b > 0", None),
        ("abs(b) >= 0", True),
        ("abs(b - 1) < 1.05", None),
        ("mean(a, b) < 0.41 and sum(a, b, 1) > 1.29", True),
        ("max(a, never) > 0.3", True),
        ("0 * never < 1", True),
        ("never - never < 1", None),
        ("a < ۰.۷", True),
    ],
)
def test_a_condition_over_intervals(code, holds):
    evaluator = Evaluator({key[0]: key for key in FIGURES}, FIGURES.get)
    assert evaluator.truth(parse_goal(Text.alone(code, "").span)).holds is holds


def test_a_card_that_is_never_dealt_is_no_part_of_its_group(cli, tmp_path):
    text = DUEL.replace("ring], start: bag}", "{id: ring, start: vault}], start: bag}")
    text = text.replace("  zones:", "  zones:\n    vault: {of: charm}")
    text += "goals:\n  g: {expect: max(started_with.charm) < 65%, bots: random, games: 400}\n"
    assert cli("test", "--strict", write(tmp_path / "duel.yaml", text))[0] == 0


def test_a_metric_hides_a_figure_of_its_name(cli, tmp_path):
    text = DUEL + "  ties: me.score\ngoals:\n  g: {expect: ties > 3, bots: random, games: 200}\n"
    assert cli("test", "--strict", write(tmp_path / "duel.yaml", text))[0] == 0
