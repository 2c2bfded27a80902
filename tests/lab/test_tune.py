"""`ruleset tune`, on games whose best change is known."""

import json

import numpy as np
import pytest
from helpers import write
from labs import STALLS, as_json, variant

import ruleset
from ruleset.lab.measure.catalogue import items_of
from ruleset.lab.run.batch import Lab
from ruleset.lab.studies.knobs import Knob, variant_text
from ruleset.lab.studies.surrogate import Forecast, Space
from ruleset.lab.studies.trials import Trials

EVEN = "match_ups: me.side\ngoals: {even: {expect: min(match_ups) > 44%, bots: keen, games: 800}}\n"


def tuned(cli, *args, status=0):
    got, out, err = cli("tune", *args, "--seed=1", "--jobs=1", "--json")
    assert got == status, err
    return json.loads(out)


def test_it_finds_the_one_change_that_is_enough_and_writes_a_variant(cli, tmp_path):
    spec = variant(tmp_path, STALLS, EVEN)
    vary = "--vary=gem.points=2,4,6,8", "--vary=red1.points=2..3", "--vary=dice=20,24"
    report = tuned(cli, spec, *vary, "--set=dud.cost=1", "--trials=8", "--html=page.html")
    best = report["best"]
    assert best["values"] == {"gem.points": 4, "red1.points": 2, "dice": 20} and best["goals_met"]
    assert report["findings"][0] == "To meet every goal, change the points of gem from 8 to 4."
    assert [goal["verdict"] for goal in report["before"]["goals"]] == ["failed"]
    # The figures that are shown come from other games than those that chose the winner.
    (trial,) = (one for one in report["trials"] if one["values"] == best["values"])
    assert trial["goals"][0]["games"] == 200 and best["goals"][0]["games"] >= 800
    cards = {card.id: card.attrs for card in items_of(ruleset.load(report["output"]))}
    assert (cards["gem"]["points"], cards["dud"]["cost"], cards["red1"]["points"]) == (4, 1, 2)
    assert cli("test", "variant.tuned-1.yaml", "--strict", "--games=2000")[0] == 0
    assert "The quick trials" in (tmp_path / "page.html").read_text("utf-8")


def test_it_says_when_nothing_meets_the_goals(cli, duel_file, tmp_path):
    goal = "--goal=win_share[0] > 80%", "--bots=random", "--games=1000"
    report = tuned(cli, duel_file, "--vary=edge=0..1", *goal, "-o", "out.yaml")
    assert (report["best"]["values"], report["best"]["goals_met"]) == ({"edge": 1}, False)
    assert report["findings"][0].startswith("Nothing was found that meets the goals")
    assert (report["output"], (tmp_path / "out.yaml").exists()) == (None, False)


def test_a_spec_that_meets_its_goals_is_left_alone(cli, duel_file):
    goal = "--goal=win_share[0] < 60%", "--bots=random", "--games=1000"
    report = tuned(cli, duel_file, "--vary=edge=0..5", *goal)
    assert (report["best"]["changes"], report["best"]["goals_met"]) == ([], True)
    assert (report["trials"], report["output"]) == ([], None)


def test_a_setting_that_require_rules_out_is_left_out(cli, duel_file):
    goal = "--goal=win_share[0] > 80%", "--bots=random", "--games=1000", "--set=luck=5"
    report = tuned(cli, duel_file, "--vary=edge=4..5", *goal)
    assert (report["best"]["values"], report["left_out"]) == ({"edge": 4}, ["edge=5"])


def test_a_finalist_that_fails_on_fresh_seeds_is_not_the_winner(cli, duel_file, monkeypatch):
    """Here the quick trials flatter every setting by one step, as a lucky seed might."""
    quick = Trials.quick

    def flattered(self, settings, *args):
        lifted = [{"edge": min(5, values["edge"] + 1)} for values in settings]
        played = quick(self, lifted, *args)
        return (one._replace(values=v) for v, one in zip(settings, played, strict=True))

    monkeypatch.setattr(Trials, "quick", flattered)
    goal = "--goal=win_share[0] > 70%", "--bots=random", "--games=2000"
    best = tuned(cli, duel_file, "--vary=edge=0..3", *goal)["best"]
    assert best["goals_met"] and best["values"]["edge"] >= 2


def test_ctrl_c_reports_the_best_so_far_as_unconfirmed(cli, duel_file, monkeypatch, tmp_path):
    play_all = Lab.play_all

    def stopping(self, *args, **options):
        tallies = play_all(self, *args, **options)
        self.stop = KeyboardInterrupt()
        return tallies

    monkeypatch.setattr(Lab, "play_all", stopping)
    goal = "--goal=win_share[0] > 70%", "--bots=random", "--games=2000"
    report = tuned(cli, duel_file, "--vary=edge=0..2", *goal, status=130)
    assert (report["partial"], report["best"]["goals_met"], report["output"]) == (True, False, None)
    assert "change edge from 0 to 2. It is not confirmed" in report["findings"][0]


def test_the_search_of_a_large_space_finds_a_sparse_change():
    knobs = [Knob(f"k{n}", "", [*range(7)], 3) for n in range(12)]
    space, rng = Space(knobs), np.random.default_rng(1)
    effects = np.array([0.1] * 5 + [3.0] + [-0.1] * 6)
    places = np.array([*map(space.place, space.spread(30, rng))])
    values = (places @ effects)[:, None]
    forecast = Forecast(places, values, np.full_like(values, 0.01), np.array([False]))

    def loss(point):
        return max(0, 0.8 - forecast(space.place(point))[0]) + space.size(point) / 1000

    assert space.ranked(loss, rng)[0] == (3,) * 5 + (5,) + (3,) * 6


def test_a_variant_keeps_the_other_keys_of_a_table(tmp_path):
    text = """
        components:
          enums: {good: [wood, stone]}
          items:
            hut:
              attrs: {price: int per good, sturdy: bool}
              start: yard
              list: [{name: "Old: #1", price: {wood: 1, stone: 2}}, {name: "null"}]
          zones: {yard: {of: hut}}
    """
    spec = variant(tmp_path, STALLS, text)
    changed = ruleset.load(spec, params={"Old_1.price[wood]": 5, "null.sturdy": True, "dice": 3})
    path = tmp_path / "deeper" / "tuned.yaml"
    for folder in (".git", "deeper"):
        (tmp_path / folder).mkdir()
    again = ruleset.load(write(path, variant_text(changed, path)))
    assert items_of(again) == items_of(changed) and again.params == {"dice": 3}
    assert items_of(again)[-2].attrs["price"] == {"wood": 5, "stone": 2}


@pytest.mark.parametrize(
    ("args", "words"),
    [
        (["--vary=gme.cost=1..3"], "did you mean `gem`?"),
        (["--vary=gem.cots=1..3"], "did you mean `cost`?"),
        (["--vary=gem.cost=1,two"], "two"),
        (["--vary=gem.colour=red,green"], "green"),
        (["--vary=dice=50..61"], "from 1 to 60"),
        (["--vary=dice=5..1"], "from low to high"),
        (["--vary=players=2"], "not a rule to tune"),
        (["--vary=dice=1..3", "--goal=win_shares[0] < 1"], "did you mean `win_share`?"),
        (["--vary=dice=1..3", "-o", "base.yaml"], "is a part of the spec"),
        (["--vary=dice=1..3", "-o", "mine.yaml"], "is not a variant that `tune` wrote"),
        (["--vary=dice=1..3", "-o", "mine.txt"], "must end in `.yaml`"),
    ],
)
def test_a_mistake_is_refused_before_any_game(cli, tmp_path, monkeypatch, args, words):
    monkeypatch.setattr(Lab, "run", None)
    write(tmp_path / "mine.yaml", "name: Mine")
    status, out, err = cli("tune", variant(tmp_path, STALLS, EVEN), *args)
    assert (status > 0, out, words in " ".join(err.split())) == (True, "", True), err


def test_a_spec_with_no_goals(cli, duel_file):
    status, _, err = cli("tune", duel_file, "--vary=edge=0..2")
    assert (status, "has no goals" in err, "--goal" in err) == (1, True, True)


def test_compare_begins_with_the_edits(cli, tmp_path):
    text = """
        params: {dice: 2}
        end: {payoff: 0..99}
        actions: {poke: {when: me.coin > 48}}
        look: {hide: box}
        components: {items: {card: {changes: {gem: {points: 3}, token: {copies: 0}}}}}
    """
    a = write(tmp_path / "a.yaml", STALLS + "end: {payoff: 0..99}\n")
    args = a, variant(tmp_path, STALLS, text), "--set-a=dice=3", "--bots=keen", "--no-check"
    report = as_json(cli, "compare", *args, "--games=800")
    assert report["edit_findings"][:4] == [
        "B changes dice from 3 to 2.",
        "B changes the points of gem from 8 to 3.",
        "B removes token.",
        "B edits the rules at actions.poke.",
    ]
    (gem,) = report["edited_cards"]["cards"]
    assert gem["interval"][0] < -5 < gem["interval"][1] < -4
    assert not any("red1" in row["title"] for row in report["differences"])
    lines = cli("compare", *args, "--games=10")[1].splitlines()
    assert lines[lines.index("") + 1] == "B changes dice from 3 to 2."
