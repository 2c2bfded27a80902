import json
import os
import re
import shlex
import sys
from pathlib import Path

import pytest
from helpers import ROOT, commit_all, git, write
from labs import DUEL, as_json, rows_in, timeless
from markdown_it import MarkdownIt
from sweeps import size


def verdicts(found):
    return {row["figure"]: row["verdict"] for row in found["differences"]}


def test_a_tweak_with_set(cli, duel_file, tmp_path):
    args = duel_file, "--set", "edge=1", "--games", 400
    found = as_json(cli, "compare", *args, "--csv", "games.csv")
    assert (found["a"]["params"]["edge"], found["b"]["params"]["edge"]) == (0, 1)
    told = verdicts(found)
    assert [told[name] for name in ("win_share[0]", "win_share[1]", "mean_scores[1]")] == [
        "higher",
        "lower",
        "same",
    ]
    assert found["findings"][0].startswith("P1 wins: up from")
    alone = timeless(as_json(cli, "simulate", *args))
    assert {
        key: found["b"][key] for key in alone.keys() - {"seed", "partial", "bot_check"}
    }.items() < alone.items()
    rows = rows_in(tmp_path / "games.csv")
    assert [row["side"] for row in rows] == ["A", "B"] * 400
    assert [row["seed"] for row in rows[::2]] == [row["seed"] for row in rows[1::2]]


def test_it_says_when_it_cannot_tell(cli, duel_file):
    args = "compare", duel_file, "--set", "waste=1", "--games", 50, "--bots", "random", "--seed", 1
    first = as_json(cli, *args)["differences"][0]
    assert first["verdict"] == "unclear" and first["games_needed"] > 50
    assert f"cannot tell; about {first['games_needed']:,} games would" in cli(*args)[1]


def test_the_same_rules_are_the_same(cli, duel_file):
    found = as_json(cli, "compare", duel_file, duel_file, "--games", 50)
    assert set(verdicts(found).values()) == {"same"}
    assert found["findings"] == ["No figure differed in any game that both sides finished."]


def test_the_jobs_and_the_engine_change_nothing(cli):
    args = "compare", "pompeii", "pompeii-nine-houses", "--games", size(30, 100)
    one = as_json(cli, *args, "--jobs", 1, "--engine", "native")
    assert timeless(one) == timeless(as_json(cli, *args, "--jobs", 2, "--engine", "python"))


def test_which_side_a_setting_is_for(cli, duel_file, tmp_path):
    def settings(*args):
        found = as_json(cli, "compare", duel_file, *args, "--games", 2)
        return found["a"]["set"], found["b"]["set"]

    other = write(tmp_path / "other.yaml", "extends: duel.yaml\nplayers: 3\n")
    assert settings("duel.yaml", "--set", "edge=1") == ({}, {"edge": 1})
    assert settings(other, "--set", "edge=1") == ({"edge": 1}, {"edge": 1})
    assert settings("--set-a", "edge=2", "--set-b", "luck=3") == ({"edge": 2}, {"luck": 3})


def test_a_figure_that_one_side_lacks_is_named(cli, duel_file, tmp_path):
    other = write(tmp_path / "other.yaml", "extends: duel.yaml\nmetrics: {six: null, one: 1}\n")
    found = as_json(cli, "compare", duel_file, other, "--games", 9)["findings"]
    assert found[-2:] == ["Only A has metrics.six.", "Only B has metrics.one."]


def test_a_condition_is_not_compared_with_a_number(cli, duel_file, tmp_path):
    other = write(tmp_path / "other.yaml", "extends: duel.yaml\nmetrics: {six: 6 * me.score}\n")
    told = verdicts(as_json(cli, "compare", duel_file, other, "--games", 9))
    assert "metrics.points" in told and "metrics.six" not in told


def test_seeds_that_fail_on_one_side_are_in_no_difference(cli, duel_file, tmp_path):
    text = "extends: duel.yaml\nphases: {play: {exit: P1.score += 0 * (1 // (P1.score - 1))}}\n"
    found = as_json(
        cli, "compare", duel_file, write(tmp_path / "b.yaml", text), "--games", 60, status=1
    )
    assert (found["a"]["failed"], found["b"]["failed"] > 0) == (0, True)
    assert verdicts(found)["win_share[0]"] == "same"


def test_against_a_revision_reads_every_file_as_it_was(cli, tmp_path):
    (tmp_path / "rules").mkdir()
    base = write(
        tmp_path / "rules/base.yaml", DUEL.replace("[clover, coin, key, ring]", "charms.csv")
    )
    charms = write(tmp_path / "rules/charms.csv", "id\nclover\ncoin\nkey\n")
    write(tmp_path / "game.yaml", "extends: rules/base.yaml\n")
    commit_all(tmp_path)
    write(base, base.read_text().replace("edge: {default: 0", "edge: {default: 2"))
    write(charms, "id\nclover\ncoin\nbell\n")
    found = as_json(cli, "compare", "game.yaml", "--against", "HEAD", "--games", 200)
    assert [list(found[side]["started_with"]["charm"])[-1] for side in "ab"] == ["key", "bell"]
    assert verdicts(found)["win_share[0]"] == "higher"
    commit_all(tmp_path)
    later = as_json(cli, "compare", "HEAD~1:game.yaml", "HEAD:game.yaml", "--games", 200)
    assert later["differences"] == found["differences"]
    status, _, err = cli("compare", "HEAD:game.yaml", "--set", "edge=1", "--csv", charms)
    assert (status, "a part of the spec" in err) == (2, True)


@pytest.mark.parametrize(
    ("args", "status", "words"),
    [
        ("duel.yaml", 2, "nothing to compare it with"),
        ("duel.yaml duel.yaml --against HEAD", 2, "place of a second spec"),
        ("duel.yaml --against nowhere", 2, "no revision `nowhere`"),
        ("duel.yaml --against=--output=x", 2, "no revision `--output=x`"),
        ("new.yaml --against HEAD", 2, "commit it first"),
        ("broken.yaml --against HEAD", 1, "HEAD:broken.yaml:1:10: error[extends]"),
        ("duel.yaml --set-a edge=9", 2, "--set-a:1:6"),
        ("duel.yaml hearts", 2, "no number of players in common"),
    ],
)
def test_bad_input(cli, duel_file, tmp_path, args, status, words):
    write(tmp_path / "broken.yaml", "extends: ../../elsewhere.yaml\n")
    commit_all(tmp_path)
    write(tmp_path / "new.yaml", DUEL)
    got, out, err = cli("compare", *args.split())
    assert (got, out, words in err) == (status, "", True), err


def test_outside_a_repository(cli, duel_file):
    status, _, err = cli("compare", duel_file, "--against", "HEAD")
    assert (status, "git finds no repository" in err) == (2, True)


def test_gits_own_error_is_shown(cli, duel_file, tmp_path, monkeypatch):
    commit_all(tmp_path)
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)  # either file may trust every folder
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.delenv("GIT_CONFIG_COUNT", raising=False)
    status, _, err = cli("compare", duel_file, "--against", "HEAD")
    assert (status, "dubious ownership" in err, "safe.directory" in err) == (2, True, True)


def test_a_base_in_a_submodule_is_read_at_its_recorded_commit(cli, tmp_path):
    for name in ("rules", "game"):
        Path(name).mkdir()
    write(Path("rules/base.yaml"), DUEL)
    write(Path("game/game.yaml"), "extends: rules/base.yaml")
    commit_all("rules")
    commit_all("game")
    git("game", "-c protocol.file.allow=always submodule -q add", tmp_path / "rules")
    commit_all("game")
    write(Path("game/rules/base.yaml"), DUEL.replace("edge: {default: 0", "edge: {default: 2"))
    commit_all("game/rules")
    found = as_json(cli, "compare", "game/game.yaml", "--against", "HEAD", "--games", 2)
    assert [found[side]["params"]["edge"] for side in "ab"] == [0, 2]


def test_against_works_in_a_hook_in_a_linked_worktree(tmp_path):
    main, linked = tmp_path / "main", tmp_path / "linked"
    (main / "specs").mkdir(parents=True)
    write(main / "specs/duel.yaml", DUEL)
    commit_all(main)
    git(main, "worktree add -q", linked)
    options = "--against HEAD --bots random --games 2 --json > ../found.json"
    script = (
        f"#!/bin/sh\n{shlex.quote(sys.executable)} -m ruleset compare specs/duel.yaml {options}"
    )
    write(main / ".git/hooks/pre-commit", script).chmod(0o755)
    write(linked / "specs/duel.yaml", DUEL.replace("edge: {default: 0", "edge: {default: 2"))
    commit_all(linked)
    found = json.loads((tmp_path / "found.json").read_text())
    assert [found[side]["params"]["edge"] for side in "ab"] == [0, 2]


def test_the_headline_names_every_seat_whose_score_changed(cli, tmp_path):
    text = (ROOT / "specs/pompeii.yaml").read_text("utf-8")
    doubled = write(tmp_path / "doubled.yaml", text.replace("me.score += 1\n", "me.score += 2\n"))
    findings = as_json(cli, "compare", "pompeii", doubled, "--games", size(30, 100))["findings"]
    assert re.findall(r"(P\d)'s score: up", " ".join(findings)) == ["P1", "P2"]


def test_markdown_keeps_a_specs_words_as_text(cli, tmp_path):
    odd = "<img src=x> | *a* _b_ `c` [d](e) ~~f~~ &amp; $g$ www.h.example @someone #1 \\"
    text = DUEL.replace("name: Duel", f"name: '{odd}'")
    spec = write(
        tmp_path / "odd.yaml", text + f"end:\n  rank:\n    s: me.score\n    '{odd}': me.seat\n"
    )
    out = cli("compare", spec, "--set", "edge=3", "--bots", "random", "--games", 300, "--markdown")[
        1
    ]
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(out)
    inline = [part for token in tokens for part in token.children or ()]
    assert {part.type for part in inline} == {"text", "hardbreak"}
    words = [part.content.replace("\u2060", "") for part in inline]
    assert odd in words and f"Decided by {odd}" in words and "@someone" not in out
    assert sum(token.type == "table_open" for token in tokens) == 1
