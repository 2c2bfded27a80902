import json
import re
import shlex

import pytest
from helpers import BUNDLED, commit_all, game, write
from labs import DUEL, as_json, rows_in, timeless
from sweeps import sample, size

from ruleset.bots import Bots
from ruleset.lab.run.batch import usual_games
from ruleset.lab.run.sides import Side

STUCK = "extends: pompeii\nphases: {escape: {turn: choose step}}\n"


@pytest.mark.parametrize(("bots", "games"), [("random", size(60, 300)), ("mcts:2,random", 12)])
def test_neither_the_engine_nor_the_jobs_change_anything(cli, tmp_path, bots, games):
    reports, sheets = [], set()
    for options in ("python --jobs 1", "native --jobs 1", "python --jobs 2", "native --jobs 2"):
        args = "--games", games, "--bots", bots, "--csv", "games.csv", "--engine", *options.split()
        reports.append(as_json(cli, "simulate", size("starter", "sunset"), *args))
        sheets.add((tmp_path / "games.csv").read_bytes())
        assert reports[-1].pop("timing")["engine"] == options.split()[0]
    assert reports[1:] == reports[:1] * 3 and len(sheets) == 1
    assert (reports[0]["games"], sum(reports[0]["win_share"])) == (games, pytest.approx(1))


def test_many_runs_add_up_alike(cli):
    args = "simulate", "pompeii", "--games", size(30_000, 100_000), "--jobs"
    assert timeless(as_json(cli, *args, 1)) == timeless(as_json(cli, *args, 3))


def test_the_defaults_search_and_are_sized_by_the_work(cli):
    assert 400 <= usual_games(Side(Bots(game("pompeii", engine="native"), "mcts:100"))) <= 800
    assert usual_games(Side(Bots(game("pompeii", engine="native"), "mcts:1000"))) < 100
    found = json.loads(cli("simulate", "kuhn-poker", "--games", 4, "--json")[1])
    assert found["bots"] == ["mcts:100"] * 2
    assert as_json(cli, "simulate", "tic-tac-toe")["games"] == 10_000


@pytest.mark.parametrize("name", sample(BUNDLED, 3, "report"))
def test_every_bundled_game_has_a_report_and_a_page(cli, tmp_path, name):
    args = "--bots", "random", "--games", 3, "--html", "page.html", "--csv", "games.csv"
    status, out, err = cli("simulate", name, *args, "--seed", 1)
    assert (status, err, "Moves in a game" in out) == (0, "", True)
    page = (tmp_path / "page.html").read_text("utf-8")
    boards = (one.name.replace("_", " ") for one in game(name, None).program.boards if not one.host)
    assert all(re.search(f"<figcaption>{board}[:,] ", page) for board in boards)
    assert not re.search(r"<figcaption>[^<]*[_\[=]", page)  # no chart has code for a title
    assert len(rows_in(tmp_path / "games.csv")) == 3


@pytest.mark.parametrize("options", ["", "--bare", "--markdown", "--skill --html page.html"])
@pytest.mark.parametrize("players", [1, 2])
def test_one_game_with_no_decision(cli, overlay, options, players):
    spec = overlay(f"players: {players}\nphases: {{play: {{turn: null}}}}\nactions: null")
    assert cli("simulate", spec, "--games", 1, "--engine", "python", *options.split())[::2] == (
        0,
        "",
    )


def test_every_figure_has_an_interval_around_it(cli, duel_file):
    def pairs(spans, values):
        if isinstance(spans, dict):
            return [pair for key in spans for pair in pairs(spans[key], values[key])]
        if isinstance(values, list):
            return [pair for both in zip(spans, values, strict=True) for pair in pairs(*both)]
        return [(spans, values)]

    found = as_json(cli, "simulate", duel_file, "--games", 200)
    checked = pairs(found["intervals"], found)
    assert len(checked) > 30 and all(low <= value <= high for (low, high), value in checked)


def test_bare_has_only_the_basic_keys(cli, duel_file):
    bare, full = (as_json(cli, "simulate", duel_file, "--games", 50, *o) for o in (["--bare"], []))
    assert timeless(bare).items() < full.items() and "intervals" not in bare


def test_a_row_of_the_csv_plays_again(cli, tmp_path):
    args = "sunset", "--players", 3, "--bots", "greedy,random,random"
    found = as_json(cli, "simulate", *args, "--games", 6, "--csv", "games.csv")
    rows = rows_in(tmp_path / "games.csv")
    assert [row["bots"].split(",").index("greedy") for row in rows] == [0, 1, 2, 0, 1, 2]
    assert sum(int(row["decisions"]) for row in rows) / 6 == found["mean_decisions"]
    for row in rows[: size(2, 6)]:
        again = as_json(cli, "run", *args, "--seed", row["seed"], "--bots", row["bots"])
        assert [int(row[f"score_P{n}"]) for n in (1, 2, 3)] == again["scores"]
        assert row["winners"].split() == [f"P{seat + 1}" for seat in again["winners"]]
        start = game("sunset", 3).start(int(row["seed"]))
        assert set(row["cards_P2"].split()) == set(start.eval("P2.hand") + start.eval("P2.painter"))


def test_no_cell_of_the_csv_is_a_formula(cli, tmp_path):
    ranks = '"=1+1": 0, "@SUM(A1)": roll_one, " -2,\\"x\\"": -me.seat'
    text = DUEL.replace("metrics:", f"end:\n  rank: {{{ranks}}}\nmetrics:\n  debt: -me.score")
    spec = write(tmp_path / "=odd.yaml", text.replace("roll_one", "me.score"))
    as_json(cli, "simulate", spec, "--games", 50, "--csv", "games.csv")
    rows = rows_in(tmp_path / "games.csv")
    assert {row["decided_by"] for row in rows} == {"'@SUM(A1)", '\' -2,"x"'}
    assert int(rows[0]["metrics.debt_P1"]) == -int(rows[0]["score_P1"])  # a number stays one


@pytest.mark.parametrize("card", ["=1+1", "<script>"])
def test_a_card_cannot_be_named_like_code(cli, tmp_path, card):
    spec = write(tmp_path / "duel.yaml", DUEL.replace("coin,", f'"{card}",'))
    status, _, err = cli("simulate", spec, "--csv", "games.csv", "--html", "page.html")
    assert (status, f"`{card}` cannot be a name" in err) == (1, True)


@pytest.mark.parametrize(
    "options", [["--bare"], ["--csv", "games.csv"], ["--bots", "greedy,random"]]
)
def test_failed_games_are_counted_apart(cli, tmp_path, options):
    spec = write(tmp_path / "stuck.yaml", STUCK)
    args = "--games", 60, "--seed", 5, "--bots", "random", "--json"
    status, out, err = cli("simulate", spec, *args, *options)
    found = json.loads(out)
    assert (status, found["games"] + found["failed"]) == (1, 60)
    assert found["games"] and found["failed"] and sum(found["win_share"]) == pytest.approx(1)
    head, _, fault = err.partition(":\n")
    again = head.partition("The first, with ")[2].split()
    assert again[1] == str(found["failed_seeds"][0]) and "stuck.yaml:2:25: error[stuck]" in fault
    assert fault == cli("run", spec, *again)[2]
    if "--csv" in options:
        rows = rows_in(tmp_path / "games.csv")
        assert [int(row["game"]) for row in rows] == list(range(60))
        failed = [row for row in rows if row["fault"]]
        assert (len(failed), failed[0]["seed"], failed[0]["winners"]) == (
            found["failed"],
            again[1],
            "",
        )
        assert sum(count for _, count in found["distributions"]["decisions"]) == found["games"]


def test_a_game_that_reaches_the_limit_fails(cli, overlay):
    spec = overlay(
        "actions: {wait: {do: n = roll(9)}}\nend: {when: {one: n == 1}}\nlimits: {decisions: 9}"
    )
    found = as_json(cli, "simulate", spec, "--games", 100, status=1)
    assert 10 < found["failed"] < 60 and found["distributions"]["decisions"][-1][0] == 9


@pytest.mark.parametrize("bots", ["random", "greedy"])
def test_a_fault_in_a_metric_is_blamed_on_it(cli, tmp_path, bots):
    spec = write(tmp_path / "duel.yaml", DUEL + "  odd: 6 // (me.score - 1)\n")
    status, _, err = cli("simulate", spec, "--games", 50, "--bots", bots, "--seed", 1)
    assert status == 1 and "error[zero]" in err and "odd: 6 //" in err
    assert "only a batch meets" in err


def test_it_gives_up_when_every_game_fails(cli, overlay):
    status, out, err = cli("simulate", overlay("setup: move top(heap) to pile"), "--games", 200)
    assert (status, out) == (1, "")
    assert err.startswith("10 of 10 games failed")


def test_a_team_or_a_lone_player_is_told_how_it_did(cli, overlay):
    text = (
        "actions: {wait: {do: n = roll(4)}}\nphases: {play: {turns: once_each}}\nend: {wins: n > 1}"
    )
    (team,) = as_json(cli, "simulate", overlay(text), "--games", 400)["findings"][:1]
    assert team.startswith("The game is won 7")
    sides = as_json(cli, "simulate", overlay(text.replace("n > 1", "n > me.seat")), "--games", 400)
    assert sides["findings"][0].startswith("P1 is favoured")
    assert as_json(cli, "simulate", "dice", "--games", 20)["findings"][0].startswith(
        "P1's mean score"
    )


def test_skill_tells_a_game_of_luck_from_one_of_thought(cli, duel_file):
    lucky = as_json(cli, "simulate", duel_file, "--skill", "--games", 300)
    assert [(rung["bot"], rung["rival"]) for rung in lucky["skill"]] == [
        ("mcts:100", "random"),
        ("mcts:400", "mcts:100"),
    ]
    assert [s.startswith("No gain is shown") for s in lucky["findings"][-2:]] == [True, True]
    clever = as_json(cli, "simulate", "connect-four", "--skill", "--games", 100)
    assert clever["skill"][0]["win_share"]["gain"] > 0.45
    assert [s.startswith("Skill pays") for s in clever["findings"][-2:]] == [True, True]


@pytest.mark.parametrize("command", ["simulate", "compare --set edge=1", "sweep --vary edge=0,1"])
@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--html nowhere/page.html", "there is no folder"),
        ("--csv .", "not a regular file"),
        ("--csv duel.yaml", "a part of the spec"),
        ("--html other.yaml", "a spec"),
        ("--html out --csv ./out", "the `--html` file"),
        ("--json --markdown", "not both"),
        ("--jobs 2 --scheduler tcp://127.0.0.1:1", "workers are its jobs"),
        ("--bots clever", "there is no bot"),
    ],
)
def test_wrong_usage_is_refused_before_any_game(cli, duel_file, command, options, words):
    status, out, err = cli(*command.split(), "duel.yaml", "--games", 10**12, *options.split())
    assert (status, out, words in err) == (2, "", True), err
    assert duel_file.read_text() == DUEL.lstrip()


def test_a_card_list_is_not_overwritten(cli, overlay, tmp_path):
    write(tmp_path / "gems.csv", "id\nruby\n")
    spec = overlay(
        "components: {items: {gem: {list: gems.csv, start: bag}}, zones: {bag: {of: gem}}}"
    )
    assert cli("simulate", spec, "--csv", "gems.csv")[0] == 2


def test_an_interval_that_leaves_out_an_even_share_is_claimed_or_explained(cli, duel_file):
    explained = 0
    for seed in range(size(20, 60)):
        found = as_json(cli, "simulate", duel_file, "--players=3", "--games=60", "--seed", seed)
        uneven = any(not low <= 1 / 3 <= high for low, high in found["intervals"]["win_share"])
        if found["findings"][0].startswith("No seat"):
            assert ("one may do so by chance" in found["findings"][0]) == uneven
            explained += uneven
    assert explained


@pytest.mark.parametrize(
    "command",
    [
        "simulate 'my duel.yaml' --players 3 --set edge=2 --bots greedy,random,random",
        "compare HEAD:duel.yaml pig",
        "sweep duel.yaml --vary luck=0,4 --vary players=2,3 --bots random",
    ],
)
def test_each_row_has_the_command_that_plays_it_again(cli, duel_file, tmp_path, command):
    write(tmp_path / "my duel.yaml", "extends: duel.yaml")
    commit_all(tmp_path)
    as_json(cli, *shlex.split(command), "--games", 3, "--csv", "games.csv")
    rows = rows_in(tmp_path / "games.csv")
    for row in rows:
        program, *words = shlex.split(row["replay"])
        again = json.loads(cli(*words, "--json")[1])
        scores = [int(row[f"score_P{seat + 1}"]) for seat in range(again["players"])]
        assert (program, again["seed"], again["scores"]) == ("ruleset", int(row["seed"]), scores)
    assert any(len(row["seed"]) > 15 for row in rows)


def test_a_shape_fills_every_cell_that_it_covers(cli):
    boards = as_json(cli, "simulate", "quilt", "--games", 20, "--no-check")["boards"]
    filled, picked = (sum(boards["quilt"][what]) for what in ("filled", "picked"))
    assert filled > picked  # Only half of the picked shapes are there at a time, on average.
