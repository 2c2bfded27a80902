"""The duel keeps each card whole in its own row, under short rules that name no card."""

import csv
import re
from collections import Counter

import pytest
import yaml
from helpers import ROOT, game

SPEC = (ROOT / "specs/examples/duel.yaml").read_text("utf-8")
RULES = SPEC[: SPEC.index("\nlook:\n")]
LOOK, TESTS = SPEC[len(RULES) :].split("\ntests:\n")
with (ROOT / "specs/examples/duel.csv").open(encoding="utf-8", newline="") as sheet:
    CARDS = {
        re.sub(r"\W+", "_", row["name"].replace("'", "")).strip("_"): row
        for row in csv.DictReader(sheet)
    }
DECKS = ["foundry", "fleet", "marsh", "circus"]


def named_in(text):
    return {
        card
        for card, row in CARDS.items()
        if re.search(rf"\b{card}\b", text) or row["name"] in text
    }


def test_the_ids_here_are_those_that_the_game_loads():
    zones = game("duel", 2).start(1).snapshot()["zones"]
    assert {card for cards in zones.values() for card in cards} == set(CARDS)


def test_the_rules_fit_in_150_lines():
    assert len(RULES.splitlines()) <= 150
    assert list(yaml.safe_load(SPEC))[-3:] == ["look", "words", "tests"]


def test_nothing_outside_the_sheet_names_a_card_but_the_tests():
    assert named_in(RULES + LOOK) == set()


def test_each_card_is_named_in_the_code_of_a_spec_test():
    code = re.findall(r"(?m)^ +(?:given|play|expect): .*", TESTS)
    assert named_in("\n".join(code)) == set(CARDS)


def test_four_decks_of_thirty_hold_a_hundred_different_cards():
    dealt = [row for row in CARDS.values() if row["type"] != "token"]
    columns = ("type", "cost", "power", "health", "keywords", "aim", "abilities")
    assert len({tuple(row[column] for column in columns) for row in dealt}) >= 100
    sizes = Counter(row["deck"] for row in dealt for _ in range(int(row["copies"])))
    assert sizes == dict.fromkeys(DECKS, 30)


def test_abilities_are_short_and_have_rules_text():
    rows = [row for row in CARDS.values() if row["abilities"]]
    assert [row["name"] for row in rows if not row["text"]] == []
    assert sum(len(row["abilities"].splitlines()) <= 2 for row in rows) >= 0.95 * len(rows)


def test_the_price_of_a_secret_does_not_tell_which_it_is():
    assert len({row["cost"] for row in CARDS.values() if row["type"] == "secret"}) == 1


@pytest.mark.parametrize(
    ("params", "pairs"),
    [
        ({}, {(a, b) for a in DECKS for b in DECKS if a != b}),
        ({"deck2": "fleet"}, {(a, "fleet") for a in DECKS if a != "fleet"}),
    ],
)
def test_a_deck_that_is_drawn_differs_from_the_other(params, pairs):
    loaded = game("duel", 2, "python", **params)
    views = [loaded.start(seed).view(0)["vars"] for seed in range(120)]
    assert {(view["P1.side"], view["P2.side"]) for view in views} == pairs
