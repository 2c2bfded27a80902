"""Specs that are several files."""

import json

import pytest
from helpers import commit_all, write, zone

import ruleset

MAIN = """
ruleset: 1
name: Parts
players: 2
include: [parts/cards.yaml, parts/moves.yaml]
components:
  items:
    card: {attrs: {luck: int}, start: deck, list: [{id: first, luck: 1}]}
phases:
  taking: {turn: choose take, until: empty(deck)}
"""
CARDS = """
ruleset: 1
include: more.yaml
components:
  items:
    card: {list: cards.csv}
  zones:
    deck: {of: card}
    taken: {of: card}
"""
MOVES = """
define:
  gain(k): me.score += k
actions:
  take:
    pick: {card: deck}
    do: gain(card.luck); move card to taken
tests:
  taking scores: {play: take second, expect: P1.score == 2}
"""


@pytest.fixture
def main(tmp_path):
    (parts := tmp_path / "parts").mkdir()
    write(parts / "cards.yaml", CARDS)
    write(parts / "cards.csv", "id,luck\nsecond,2\n")
    write(parts / "more.yaml", "components: {items: {card: {list: [{id: third, luck: 3}]}}}")
    write(parts / "moves.yaml", MOVES)
    return write(tmp_path / "main.yaml", MAIN)


def test_parts_merge_and_lists_join_in_order(main):
    assert zone(ruleset.load(main).start(1), "deck") == ["first", "second", "third"]


def test_a_folder_is_checked_without_taking_its_parts_for_specs(cli, main):
    status, out, _ = cli("validate", "--strict", ".", "--playouts", 10)
    assert (status, "1 spec checked" in out) == (0, True), out
    assert "1 test passed" in cli("test", "main.yaml", "parts/moves.yaml")[1]


def test_a_part_counts_as_the_specs_own_file(cli, main):
    write(main.parent / "parts/more.yaml", "define: {idle: 1}")
    assert "parts/more.yaml:1:10: warning[unused]" in cli("validate", "main.yaml")[1]


def test_a_variant_changes_a_part_and_drops_its_tests(cli, main):
    write(main.with_name("double.yaml"), "extends: main.yaml\ndefine: {gain(k): me.score += 2 * k}")
    assert sum(json.loads(cli("run", "double.yaml", "--json")[1])["scores"]) == 12
    assert cli("test", "double.yaml")[0] == 0


def test_a_saved_game_and_a_revision_have_the_parts(cli, main):
    cli("run", "main.yaml", "--save", "game.json")
    commit_all(main.parent)
    write(main.parent / "parts/moves.yaml", MOVES.replace("+= k", "+= k + 1"))
    assert sum(json.loads(cli("replay", "game.json", "--json")[1])["scores"]) == 6
    options = "--against", "HEAD", "--bots", "random", "--games", 20
    status, out, _ = cli("compare", "main.yaml", *options)
    assert (status, "score" in out) == (0, True)


@pytest.mark.parametrize(
    ("text", "place", "words"),
    [
        ("name: Other", "more.yaml:1:1", "`name` is given in"),
        ("phases: {taking: {doc: Take.}}", "more.yaml:1:10", "`taking` is given in"),
        ("define: {gain(n): me.score += n}", "moves.yaml:2:3", "`gain(k)` is given in"),
        ("include: cards.yaml", "more.yaml:1:10", "already a part of this spec"),
        ("include: ../main.yaml", "more.yaml:1:10", "already a part of this spec"),
        ("include: movse.yaml", "more.yaml:1:10", "did you mean `moves.yaml`?"),
        ("include: ../../out.yaml", "more.yaml:1:10", "outside this spec's project"),
        ("include: cards.csv", "more.yaml:1:10", "whose name ends in"),
        ("include: {a: b}", "more.yaml:1:10", "a file name, or a list"),
        ("extends: pig", "more.yaml:1:10", "cannot have `extends`"),
        ("setup: shuffle dekc", "more.yaml:1:16", "did you mean `deck`?"),
    ],
)
def test_a_mistake_in_a_part(cli, main, text, place, words):
    write(main.parent / "parts/more.yaml", text)
    status, out, _ = cli("validate", "main.yaml")
    (error,) = [line for line in out.split("\n") if "error[" in line]
    assert (status, place in error, words in error) == (1, True, True), out
    assert ("error[include]" in error) or "already a part" not in words
