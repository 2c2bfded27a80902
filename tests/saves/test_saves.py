"""`--save` and `ruleset replay`."""

import json
import os
import random
from pathlib import Path

import pytest
from helpers import BUNDLED, ROOT, crowded, write
from sweeps import sample, size

STARTER = (ROOT / "specs/starter.yaml").read_text("utf-8")


@pytest.fixture
def saved(cli):
    write(Path("game.yaml"), STARTER)
    assert cli("run", "game.yaml", "--seed", 3, "--save", "game.json")[0] == 0
    return json.loads(Path("game.json").read_text("utf-8"))


@pytest.mark.parametrize("name", sample(BUNDLED, 4, "replay"))
def test_a_replay_is_the_game_that_was_run(cli, name):
    options = name, "--seed", 5, "--players", crowded(name).players, "--bots", "random"
    told = cli("run", *options, "--save", "game.json")[1]
    assert cli("replay", "game.json")[:2] == (0, told)
    result = json.loads(cli("run", *options, "--json")[1])
    assert json.loads(cli("replay", "game.json", "--json")[1]) == result | {"differs_at": None}


def test_a_saved_game_needs_no_other_file(cli):
    files = [
        write(Path("کارت.csv"), "id;suit;rank;copies\nشاه;sun;9;5\nlow;moon;1;5"),
        write(Path("base.yaml"), "extends: starter\ncomponents: {items: {card: {list: کارت.csv}}}"),
        write(Path("top.yaml"), "extends: base.yaml\nname: Top"),
    ]
    told = cli("run", "top.yaml", "--set", "hand_size=2", "--save", "game.json")[1]
    for file in files:
        file.unlink()
    assert cli("replay", "game.json", "--engine", "native")[:2] == (0, told)


def test_a_game_saved_in_version_1_still_replays(cli):
    status, out, _ = cli("replay", Path(__file__).with_name("saved-v1.json"), "--json")
    assert (status, json.loads(out)["ended_by"]) == (0, "last_phase")


@pytest.mark.parametrize(
    ("old", "new", "number", "words"),
    [
        ("taker.score += 1", "taker.score += 2", 2, "score is 2, not 1"),
        ("    say: ", "    when: turn < 5\n    say: ", None, "error[stuck]"),
        ("    say: ", "    when: turn != 3 or card != top(me.hand)\n    say: ", 3, "does not hold"),
        ("default: 5", "default: 4", 0, "the setup gives another position"),
    ],
)
def test_an_edit_is_found_at_the_first_move_that_differs(cli, saved, old, new, number, words):
    if number == 3:
        new = new.replace("top(me.hand)", saved["moves"][2].split()[1])
    write(Path("game.yaml"), STARTER.replace(old, new))
    status, _, err = cli("replay", "game.json")
    assert (status, "add `--spec game.yaml`" in err) == (0, True)
    status, out, err = cli("replay", "game.json", "--spec", "game.yaml", "--json")
    assert (status, json.loads(out)["differs_at"], words in err) == (
        1,
        4 if number is None else number,
        True,
    )
    assert not number or f"move {number}, `{saved['moves'][number - 1]}`," in err


def test_an_edit_that_changes_no_position_is_no_difference(cli, saved):
    more = "    discard: {of: card}\n    spare: {of: card}\n  vars: {luck: 0}\n"
    write(
        Path("game.yaml"),
        STARTER.replace("    discard: {of: card}\n", more).replace("plays", "lays"),
    )
    assert cli("replay", "game.json", "--spec", "game.yaml")[0] == 0


def test_a_fault_is_saved_too(cli):
    write(Path("game.yaml"), "extends: starter\nphases: {trick: {next: trick}}")
    _, _, err = cli("run", "game.yaml", "--save", "game.json")
    status, out, again = cli("replay", "game.json")
    assert (status, again, "error[stuck]" in err) == (1, err, True)
    assert out.count(" plays ") == 10
    assert cli("replay", "game.json", "--spec", "starter")[2].endswith("and the fault is gone\n")


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"version": 2}, "error[bad-save] this Ruleset reads saved games of version 1"),
        ({"format": "other"}, "not a saved game"),
        ({"seed": -1}, "`seed` is damaged"),
        ({"seed": 4}, "error[differs] the setup gives another position than the one saved"),
        ({"players": 9}, "does not fit the spec saved with it"),
        ({"moves": ["play sun1"]}, "a hash for the start and for each move"),
        ({"moves": [1]}, "`moves` is damaged"),
        ({"set": ["nope"]}, "no value"),
        ({"spec": []}, "`spec` is damaged"),
        ({"spec": [{"name": "a", "text": "extends: /etc/hosts"}]}, "was not saved with the game"),
    ],
)
def test_a_damaged_file(cli, saved, change, words):
    Path("game.json").write_text(json.dumps(saved | change))
    status, _, err = cli("replay", "game.json")
    assert (status, words in err) == (1, True), err


@pytest.mark.parametrize(
    "text", ["", "ruleset: 1", "[" * 100_000, "1" * 10_000_001, '{"format": 1}'], ids=len
)
def test_a_file_that_is_no_saved_game(cli, text):
    Path("game.json").write_text(text)
    status, _, err = cli("replay", "game.json")
    assert (status, err[:12]) == (1, "game.json:1:")


def test_random_damage_gives_no_traceback(cli, saved):
    rng, text, refused = random.Random(1), Path("game.json").read_text("utf-8"), 0
    tries = size(45, 150)
    for _ in range(tries):
        at = rng.randrange(text.index('"spec"') + 200)
        Path("game.json").write_text(text[:at] + rng.choice('0a"[{,: ') + text[at + 1 :], "utf-8")
        refused += cli("replay", "game.json", "--json")[0] == 1
    assert refused > tries * 2 / 3


def test_a_failed_write_leaves_the_old_file(cli, saved, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    status, _, err = cli("run", "starter", "--save", "game.json")
    assert (status, err) == (1, "error: game.json cannot be written: No space left on device\n")
    assert json.loads(Path("game.json").read_text("utf-8")) == saved
    assert sorted(os.listdir()) == ["game.json", "game.yaml"]


@pytest.mark.parametrize("path", ["nowhere/game.json", ".", "game.yaml"])
def test_the_path_is_checked_before_the_game(cli, saved, path):
    assert cli("run", "game.yaml", "--save", path)[:2] == (2, "")
    assert Path("game.yaml").read_text("utf-8") == STARTER
