"""What a spec's own tests cannot say: chance, views, and the map against the one in the docs."""

from collections import Counter

import pytest
from helpers import game, zone
from models import CELLS, GATES, SECTIONS, district

import ruleset


def cells_where(state, condition):
    return set(state.eval(f"[cell for cell in city if {condition}]"))


@pytest.mark.parametrize(("players", "eruptions"), [(2, 3), (3, 4), (4, 5)])
def test_components_and_setup(players, eruptions):
    in_decks = set()
    for seed in range(40):
        state = game("pompeii", players).start(seed)
        zones = state.snapshot()["zones"]
        hands = [zones[f"P{seat + 1}.hand"] for seat in range(players)]
        cards = Counter(zones["deck"] + zones["box"] + sum(hands, []))
        assert cards == {f"city{n}": 4 for n in range(1, 10)} | {
            f"eruption_{s}": 1 for s in "abcde"
        }
        assert all(len(hand) == 2 and all(c.startswith("city") for c in hand) for hand in hands)
        assert len(zones["box"]) == 5 - eruptions
        assert all(len(zones[f"P{seat + 1}.supply"]) == 12 for seat in range(players))
        assert (state.player, state.scores) == (0, [0] * players)
        in_decks |= {(card, card in zones["deck"]) for card in cards if "eruption" in card}
    assert len(in_decks) == (5 if players == 4 else 10)


def test_the_eruptions_are_shuffled_in():
    tops = {zone(game("pompeii").start(seed), "deck")[0][:4] for seed in range(60)}
    assert tops == {"city", "erup"}


@pytest.mark.parametrize("players", [1, 5])
def test_it_is_for_two_to_four(players):
    with pytest.raises(ruleset.SpecError, match="is for 2..4 players"):
        ruleset.load("pompeii", players)


def test_hands_the_deck_and_the_box_are_secret():
    state = game("pompeii").start(1)
    zones = state.view(0)["zones"]
    assert zones["P1.hand"] == zone(state, "P1.hand")
    assert (zones["P2.hand"], zones["deck"], zones["box"]) == ([None] * 2, [None] * 35, [None] * 2)


@pytest.mark.parametrize(
    ("name", "low", "high"),
    [
        ("pieces", 1, 20),
        ("hand_size", 1, 6),
        ("eruptions", 1, 5),
        ("star_bonus", 0, 10),
        ("lava_spread", 0, 50),
    ],
)
def test_param_ranges(name, low, high):
    with pytest.raises(ruleset.SpecError, match=f"from {low} to {high}"):
        ruleset.load("pompeii", params={name: high + 1})


def test_the_map():
    state = game("pompeii").start(1)
    assert (cells_where(state, "true"), cells_where(state, "cell.gate")) == (set(CELLS), GATES)
    for number in range(1, 10):
        assert cells_where(state, f"cell.number == {number}") == district(number)
    for section, cells in SECTIONS.items():
        assert cells_where(state, f"cell.section == {section}") == set(cells.split())
