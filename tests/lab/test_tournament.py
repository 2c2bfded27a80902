"""`ruleset tournament`, and the match-ups of `simulate --by`."""

import pytest
from helpers import untrained, write
from labs import HANDS, STALLS, as_json, rows_in, variant

import ruleset
from interpreter.execute.seeds import batch_seed
from ruleset.bots import Bots
from ruleset.lab.run.tracking import TrackedPlan

THREE = "--bots=rock,paper,scissors"


@pytest.fixture
def hands(tmp_path):
    return write(tmp_path / "hands.yaml", HANDS)


@pytest.fixture
def stalls(tmp_path):
    return write(tmp_path / "stalls.yaml", STALLS)


@pytest.mark.parametrize("players", [2, 3])
def test_it_finds_the_cycle_and_the_even_mix(cli, hands, players):
    report = as_json(cli, "tournament", hands, THREE, "--games=30", "--players", players)
    assert report["win_share"]["paper"] == {"rock": 1, "scissors": 0, "paper": 1 / players}
    assert report["mix"] == pytest.approx(dict.fromkeys(["rock", "paper", "scissors"], 1 / 3))
    assert (report["dominant"], report["cycle"]) == (None, ["rock", "scissors", "paper"])
    assert "rock beats scissors, scissors beats paper, paper beats rock" in report["findings"][1]


def test_an_uneven_mix(cli, tmp_path):
    end = (
        "end: {payoff: -2..2, rank: null}\nphases: {play: {exit: 'for p in players: p.score = %s'}}"
    )
    won = "(2 if {0}.shown == stone else 1) * (1 if beats({0}.shown, {1}.shown) else 0)"
    spec = variant(
        tmp_path, HANDS, end % f"{won.format('p', 'after(p)')} - {won.format('after(p)', 'p')}"
    )
    report = as_json(cli, "tournament", spec, THREE, "--games=100")
    assert report["mix"] == pytest.approx({"rock": 0.25, "paper": 0.5, "scissors": 0.25})
    assert (report["unit"], report["mean_scores"]["rock"]["scissors"]) == ("score", 2)


def test_a_dominant_strategy(cli, stalls):
    report = as_json(cli, "tournament", stalls, "--bots=idle,keen,random", "--games=400")
    assert (report["dominant"], report["cycle"]) == ("keen", [])
    assert report["mix"] == {"idle": 0, "keen": 1, "random": 0}
    assert report["findings"][0].startswith("keen dominates: it beats every other bot. Its closest")


def test_a_lead_within_the_interval_does_not_dominate(cli, hands):
    report = as_json(cli, "tournament", hands, "--bots=rock,random", "--games=400", "--seed=2")
    assert report["win_share"]["rock"]["random"] != 0.5
    assert (report["dominant"], report["beats"]) == (None, [])


def test_a_trained_bots_habits(cli, stalls, tmp_path):
    bot = f"trained{untrained(ruleset.load(stalls), 'a.bot')}"
    report = as_json(
        cli, "tournament", stalls, f"--bots={bot},keen", "--games=200", "--html=t.html"
    )
    ((name, habits),) = report["habits"].items()
    loaded = ruleset.load(stalls)
    played = 0
    for number in range(200):
        state = loaded.start(batch_seed(1, number))
        bots = Bots(loaded, [bot, "keen"]).rotated(number)
        bots.play_out(state)
        played += state.eval(f"count(c for c in P{number % 2 + 1}.table if c == pair)")
    (pair,) = (move for move in habits["moves"] if move["card"] == "pair")
    assert (name, pair["move"], pair["times"]) == (bot, "play A Pair", played / 200)
    assert habits["sentences"][0].startswith(
        f"In a game (round 1), {bot} most often chooses to play"
    )
    assert f"When {bot} makes each move" in (tmp_path / "t.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("bots", "words"),
    [("rock", "give from 2 to 32 bots"), ("rock,rock", "given twice"), ("rock,papr", "`paper`?")],
)
def test_bad_entrants(cli, hands, bots, words):
    status, out, err = cli("tournament", hands, "--bots", bots)
    assert (status, out, words in err) == (2, "", True)


def test_a_game_for_one(cli):
    assert "has one player" in cli("tournament", "dice", "--bots=random,greedy")[2]


@pytest.mark.parametrize("by", ["me.side", "side"])
def test_match_ups(cli, stalls, tmp_path, by):
    args = "--bots=keen", "--no-check", "--games=2000", "--csv=games.csv"
    report = as_json(cli, "simulate", stalls, "--by", by, *args)
    # Blue is 4 ahead, so it loses 120 of the 400 pairs of rolls, and ties 16.
    low, high = report["intervals"]["match_ups"]["blue"]["red"]
    assert low < 1 - 128 / 400 < high
    assert report["win_share_by"]["red"] == report["match_ups"]["red"]["blue"]
    assert report["findings"][1].startswith("A player with blue wins more than the usual 50.0%")
    assert {(r["group_P1"], r["group_P2"]) for r in rows_in(tmp_path / "games.csv")} == {
        ("red", "blue"),
        ("blue", "red"),
    }


@pytest.mark.parametrize("engine", ["python", "native"])
def test_match_ups_of_items_among_three_players(cli, duel_file, engine):
    args = "--by=top(me.pocket)", "--players=3", "--set=luck=5", "--engine", engine
    report = as_json(cli, "simulate", duel_file, *args, "--games=600")
    table = report["match_ups"]
    assert table["clover"]["key"] > 0.95 and 0.35 < table["key"]["ring"] < 0.65
    assert table["key"]["ring"] + table["ring"]["key"] == pytest.approx(1)


def test_a_goal_reads_the_specs_match_ups(cli, tmp_path):
    goal = "goals: {even: {expect: min(match_ups) > 40%, bots: keen, games: 1000}}"
    spec = variant(tmp_path, STALLS, f"match_ups: me.side\n{goal}")
    assert cli("validate", spec, "--playouts=5")[0] == 0
    assert cli("test", spec)[0] == 1
    assert cli("test", spec, "--set=gem.points=4", "--strict")[0] == 0


def test_validate_finds_a_fault_in_match_ups(cli, tmp_path):
    status, out, _ = cli(
        "validate", variant(tmp_path, STALLS, "match_ups: 1 // (me.coin - me.coin) > 0")
    )
    assert (status, "variant.yaml:2:" in out) == (1, True)


@pytest.mark.parametrize(
    ("by", "words"),
    [
        ("me.sied", "did you mean `side`?"),
        ("me.score", "too many for a table"),
        ("P1.side", "the same for every player"),
        ("me.hand", "try `top(me.hand)`"),
        ("", "--by"),
    ],
)
def test_a_bad_by(cli, stalls, by, words):
    status, out, err = cli("simulate", stalls, "--by", by)
    assert (status > 0, out, words in err) == (True, "", True), err


@pytest.mark.parametrize("words", [["tournament", "--bots=idle,keen,random"], ["cards"]])
def test_ctrl_c_keeps_the_games_that_were_played(cli, stalls, monkeypatch, tmp_path, words):
    play = TrackedPlan.play

    def stopping(self, run):
        if run.start > 100:
            raise KeyboardInterrupt
        return play(self, run)

    monkeypatch.setattr(TrackedPlan, "play", stopping)
    args = words[0], stalls, *words[1:], "--games=1000000", "--jobs=1", "--html=page.html"
    report = as_json(cli, *args, status=130)
    assert report["partial"] and 100 < report["games"] < 1_000_000
    assert "Partial" in (tmp_path / "page.html").read_text("utf-8")
