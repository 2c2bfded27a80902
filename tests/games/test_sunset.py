"""What a spec's own tests cannot say: chance, views, and the whole list of cards."""

from collections import Counter

import pytest
from helpers import game, zone

import ruleset

SEASONS = ["spring", "summer", "autumn"]
PLACES = ["forest", "mountain", "lake", "river", "coast", "meadow"]
LIGHTS = ["sunrise", "noon", "sunset"]
PAINTERS = {"collector", "charmer", "curator", "wanderer", "dealer"}


@pytest.mark.parametrize("players", [2, 3, 4])
def test_components_and_setup(players):
    state = game("sunset", players).start(1)
    zones = state.snapshot()["zones"]
    hands = [zones[f"P{seat + 1}.hand"] for seat in range(players)]
    painters = [zones[f"P{seat + 1}.painter"] for seat in range(players)]
    landscapes = [f"{s}_{p}_{light}" for s in SEASONS for p in PLACES for light in LIGHTS]
    wants = [*SEASONS, *PLACES, *LIGHTS, *(f"{p}_{light}" for p in PLACES for light in LIGHTS)]
    assert sorted(zones["deck"] + sum(hands, [])) == sorted(landscapes)
    assert sorted(zones["gallery_deck"] + zones["display"]) == sorted(f"wants_{w}" for w in wants)
    assert sorted(zones["box"] + sum(painters, [])) == sorted(PAINTERS)
    assert [len(hand) for hand in hands] == [5] * players
    assert [len(painter) for painter in painters] == [1] * players
    assert (len(zones["display"]), state.scores) == (3 * players, [0] * players)


def test_the_starter_the_painters_and_the_cards_are_random():
    states = [game("sunset", 3).start(seed) for seed in range(300)]
    starters = Counter(state.player for state in states)
    assert all(70 < starters[seat] < 130 for seat in range(3))
    assert {zone(state, "P1.painter")[0] for state in states} == PAINTERS
    for name in ("P1.hand", "display"):
        assert len({tuple(zone(state, name)) for state in states}) == 300


def test_what_is_face_down():
    state = game("sunset").start(1)
    seen = state.view(0)["zones"]
    hidden = {name for name, items in seen.items() if items and set(items) == {None}}
    assert hidden == {"deck", "gallery_deck", "box", "P2.hand"}
    assert all(items == zone(state, name) for name, items in seen.items() if name not in hidden)


@pytest.mark.parametrize(
    ("name", "allowed"),
    [
        ("hand_size", "from 0 to 10"),
        ("galleries_per_player", "from 1 to 7"),
        ("deck_cycles", "from 1 to 5"),
        ("scoring", "one of per_sale, per_match"),
    ],
)
def test_param_ranges(name, allowed):
    with pytest.raises(ruleset.SpecError, match=allowed):
        ruleset.load("sunset", params={name: 11})
