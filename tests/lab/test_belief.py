"""The check of a report's bots, and the luck of training."""

import json
import random
import shlex

import pytest
from helpers import write
from labs import HANDS, STALLS, as_json, rows_in, timeless, variant
from sweeps import size

from ruleset.lab.measure import stats
from ruleset.lab.measure.tally import Pair, Sums
from ruleset.learning import schedule

ALONE = "players: 1\nsetup: move [gem, red1] to P1.hand\nend: {wins: me.score > 18}"


@pytest.fixture
def stalls(tmp_path, monkeypatch):
    monkeypatch.setattr(schedule, "GAMES", 4000)
    return write(tmp_path / "stalls.yaml", STALLS)


@pytest.mark.parametrize(
    "words",
    [["simulate"], ["compare", "--set", "dice=9"], ["sweep", "--vary", "dice=8,9"]],
    ids=lambda words: words[0],
)
def test_a_beaten_bot_is_the_first_finding(cli, stalls, words):
    command, *options = words
    args = command, stalls.name, *options, "--bots=idle", "--games=40", "--engine=python"
    report = as_json(cli, *args)
    check = report["bot_check"]
    assert (check["verdict"], check["rival"], check["win_share"] > 0.8) == ("beaten", "keen", True)
    assert shlex.split(check["command"]) == ["ruleset", *args[:-3], "--bots", "trained:100"]
    assert report["findings"][0].startswith("Do not trust these figures: idle is beaten by keen")


def test_a_bot_that_holds(cli, stalls, tmp_path, monkeypatch):
    monkeypatch.setattr(schedule, "GAMES", 100_000)
    check = as_json(cli, "simulate", stalls, "--bots=keen,random", "--games=40")["bot_check"]
    assert (check["verdict"], check["bot"], check["command"]) == ("held", "keen", None)
    assert [one["rival"] for one in check["rivals"]] == ["idle", "greedy", "trained:100"]
    assert "trained:100 after a brief training" in check["sentence"]
    assert [path.parent.name for path in (tmp_path / ".ruleset").rglob("*.bot")] == ["lab"]


def test_a_brief_training_finds_what_the_other_rivals_miss(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(schedule, "GAMES", 100_000)
    changes = "strategies: {keen: null}\nheuristic: me.coin"
    spec = variant(tmp_path, STALLS, changes)
    check = as_json(cli, "simulate", spec, "--bots=idle", "--games=40")["bot_check"]
    assert (check["verdict"], check["rival"]) == ("beaten", "trained:100")


def test_with_no_rivals_at_the_table_a_bot_is_beaten_by_winning_more(cli, tmp_path):
    spec = variant(tmp_path, STALLS, ALONE)
    check = as_json(cli, "simulate", spec, "--bots=idle", "--games=200")["bot_check"]
    assert (check["verdict"], check["rival"]) == ("beaten", "keen")


@pytest.mark.parametrize("options", ["--bots=random", "--bare", "--no-check", "--games=9"])
def test_what_skips_the_check(cli, stalls, options):
    report = as_json(cli, "simulate", stalls, "--bots=idle", "--games=20", options)
    check = report["bot_check"]
    assert (check["verdict"], check["rival"], check["win_share"]) == ("not checked", None, None)


def test_several_trainings_share_the_games_and_each_game_can_be_replayed(cli, stalls, tmp_path):
    args = "simulate", stalls, "--bots=trained", "--games=640", "--no-check"
    report = as_json(cli, *args, "--jobs=2", "--csv=games.csv")
    rows = rows_in(tmp_path / "games.csv")
    assert (report["trainings"], len({row["bots"] for row in rows})) == (4, 4)
    for row in (rows[0], rows[-1]):
        result = json.loads(cli(*shlex.split(row["replay"])[1:], "--json")[1])
        assert result["scores"] == [int(row["score_P1"]), int(row["score_P2"])]
    status, out, err = cli(*args, "--jobs=1", "--seed=1", "--json")
    assert (status, err, timeless(json.loads(out))) == (0, "", timeless(report))
    assert "trainings" not in as_json(cli, *args, "--trainings=1")


def test_two_trainings_on_one_game_are_not_called_different(cli, tmp_path, monkeypatch):
    """Any mix of the three signs is as good as another here, so each training has its own style."""
    monkeypatch.setattr(schedule, "GAMES", 3000)
    text = """
        params: {unused: {default: 0, range: 0..1}}
        setup: "repeat unused: P1.shown = random(sign)"
        metrics: {stone: me.shown == stone, sheet: me.shown == sheet}
    """
    args = (
        "compare",
        variant(tmp_path, HANDS, text),
        "--set=unused=1",
        "--bots=trained",
        "--no-check",
    )

    def verdicts(*options):
        rows = as_json(cli, *args, "--games=100000", *options)["differences"]
        return {row["verdict"] for row in rows} & {"higher", "lower"}

    assert not verdicts()
    assert verdicts("--trainings=1")


def trained_sums(rng, games, spread):
    """A share of a half, where each of four trainings has odds of its own."""
    total = Sums(True, 0, 0, 0)
    for number in range(4):
        odds = rng.gauss(0.5, spread)
        won = round(rng.gauss(games * odds, (games * odds * (1 - odds)) ** 0.5))
        total = total.plus(Sums(True, games, won, games, won, won, games).of_training(number))
    return total


@pytest.mark.parametrize("spread", [0, 0.01, 0.08])
def test_the_intervals_cover_the_luck_of_training(spread):
    rng, trials = random.Random(1), size(400, 4000)
    pairs = [Pair(*(trained_sums(rng, 2500, spread) for _ in "ab")) for _ in range(trials)]
    # These games are not paired, so the products of the two sides' sums are as for any others.
    pairs = [
        Pair(a, b, tuple(round(u * v / a.games) for u in (a.x, a.y) for v in (b.x, b.y)))
        for a, b, _ in pairs
    ]
    misses = sum(abs(stats.interval(pair.a).side_of(0.5)) for pair in pairs)
    differences = sum(abs(stats.Difference(pair).interval().side_of(0)) for pair in pairs)
    assert max(misses, differences) <= 0.065 * trials
    plain = sum(abs(stats.interval(pair.a._replace(parts=())).side_of(0.5)) for pair in pairs)
    assert (plain > 0.1 * trials) == bool(spread)
