"""Each rule and ruling of docs/games/sunset.md, in a position made for it."""

from collections import Counter

import pytest
from helpers import game, legal, play, zone

import ruleset

SEASONS = ["spring", "summer", "autumn"]
PLACES = ["forest", "mountain", "lake", "river", "coast", "meadow"]
LIGHTS = ["sunrise", "noon", "sunset"]
PAINTERS = {"collector", "charmer", "curator", "wanderer", "dealer"}
FOREST, LAKE, COAST = "autumn_forest_sunset", "spring_lake_noon", "summer_coast_sunrise"
CLEAR = """
for p in players:
  move all p.hand to deck
  move all p.painter to box
move all display to gallery_deck
next_player = P1
"""


def arrange(
    *given, painter=None, hand=(COAST,), studio=(), display=(), deck=None, spec="sunset", **params
):
    """P1 is to play, with a spent painter unless one is named. `deck` is all of it, top first."""
    lines = [CLEAR, f"move {painter or 'dealer'} to P1.painter", "move top(box) to P2.painter"]
    lines += ["top(P2.painter).uses = 0", *(() if painter else ["dealer.uses = 0"])]
    lines.append("move spring_river_noon to P2.hand")
    for name, cards in (("P1.hand", hand), ("P1.studio", studio), ("display", display)):
        lines += (f"move {card} to {name}" for card in cards)
    if deck is not None:
        lines += ["move all deck to P2.sold", *(f"move {card} to bottom of deck" for card in deck)]
    return game(spec, **params).start(1, given="\n".join([*lines, *given]))


def keep_galleries(count):
    return f"move top(gallery_deck, count(gallery_deck) - {count}) to gallery_discard"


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


def test_params_shape_the_setup():
    state = game("sunset", 4, hand_size=10, galleries_per_player=7).start(1)
    assert [len(zone(state, name)) for name in ("P4.hand", "display", "deck")] == [10, 28, 14]


def test_what_is_face_down():
    state = game("sunset").start(1)
    seen = state.view(0)["zones"]
    hidden = {name for name, items in seen.items() if items and set(items) == {None}}
    assert hidden == {"deck", "gallery_deck", "box", "P2.hand"}
    assert all(items == zone(state, name) for name, items in seen.items() if name not in hidden)


def test_play_goes_clockwise():
    state = game("sunset", 4).start(3)
    turns = [state.player]
    while len(turns) < 5:
        state.play(state.moves()[0])
        turns += [state.player] * (state.player != turns[-1])
    assert turns == [(turns[0] + ahead) % 4 for ahead in range(5)]


def test_an_empty_hand_draws_first():
    state = arrange(f"move {LAKE} to deck", hand=())
    assert legal(state) == {f"paint {LAKE}", f"pass {LAKE}"}


def test_a_player_must_paint_or_pass():
    state = arrange(hand=[FOREST, LAKE])
    assert legal(state) == {
        f"{verb} {card}" for verb in ("paint", "pass") for card in (FOREST, LAKE)
    }


@pytest.mark.parametrize(("verb", "target"), [("paint", "P1.studio"), ("pass", "discard")])
def test_painting_and_passing_are_face_up_and_draw(verb, target):
    state = play(arrange(f"move {LAKE} to deck"), f"{verb} {COAST}")
    assert state.view(1)["zones"][target] == [COAST]
    assert (zone(state, "P1.hand"), state.player) == ([LAKE], 1)


def test_a_gallery_must_want_a_feature_of_a_landscape_in_the_studio():
    wanting = [
        "wants_autumn",
        "wants_forest",
        "wants_sunset",
        "wants_forest_noon",
        "wants_lake_sunset",
    ]
    state = arrange(
        hand=[COAST, LAKE], studio=[FOREST], display=[*wanting, "wants_lake", "wants_lake_noon"]
    )
    play(state, f"pass {COAST}")
    assert legal(state) == {"skip", *(f"sell {FOREST} {gallery}" for gallery in wanting)}


def test_the_landscape_just_painted_can_be_sold():
    state = play(arrange(display=["wants_coast"]), f"paint {COAST}")
    assert (state.player, legal(state)) == (0, {f"sell {COAST} wants_coast", "skip"})


def test_a_sale_scores_and_replaces_the_gallery():
    state = arrange("move wants_autumn to gallery_deck", studio=[FOREST], display=["wants_coast"])
    play(state, f"paint {COAST}", f"sell {COAST} wants_coast")
    seen = state.view(1)["zones"]
    assert (seen["P1.sold"], seen["P1.studio"]) == ([COAST], [FOREST])
    assert (seen["gallery_discard"], seen["display"]) == (["wants_coast"], ["wants_autumn"])
    assert (state.scores, state.player) == ([1, 0], 1)


def test_a_sale_can_be_declined():
    state = play(arrange(display=["wants_coast"]), f"paint {COAST}", "skip")
    assert (state.scores, state.player, zone(state, "P1.studio")) == ([0, 0], 1, [COAST])


@pytest.mark.parametrize(
    ("scoring", "move", "gallery", "points"),
    [
        ("per_sale", "sell", "wants_coast_sunrise", 1),
        ("per_match", "sell", "wants_coast_sunrise", 2),
        ("per_match", "sell", "wants_coast_noon", 1),
        ("per_match", "sell_freely", "wants_lake", 1),
    ],
)
def test_scoring(scoring, move, gallery, points):
    state = arrange(painter="charmer", display=[gallery], scoring=scoring)
    assert play(state, f"paint {COAST}", f"{move} {COAST} {gallery}").scores == [points, 0]


def next_turn(state):
    """P2 passes, and it is P1's turn again."""
    assert state.player == 1
    return play(state, f"pass {zone(state, 'P2.hand')[0]}")


def test_the_collector_draws_once_and_the_hand_stays_larger():
    state = arrange(f"move {LAKE} to deck", painter="collector")
    assert legal(state) == {"draw_extra", "skip"}
    play(state, "draw_extra")
    assert legal(state, "paint") == {f"paint {COAST}", f"paint {LAKE}"}
    next_turn(play(state, f"paint {LAKE}"))
    assert (len(zone(state, "P1.hand")), legal(state, "draw_extra")) == (2, set())
    assert state.view(1)["details"]["P1.painter"] == [{"uses": 0}]


def test_a_painter_that_is_not_used_is_offered_again():
    state = next_turn(play(arrange(painter="collector"), "skip", f"paint {COAST}"))
    assert legal(state) == {"draw_extra", "skip"}


def test_the_empty_hand_draws_before_the_painter_acts():
    state = arrange(painter="wanderer", hand=())
    assert (len(zone(state, "P1.hand")), legal(state)) == (1, {"wander", "skip"})


def test_the_curator_replaces_a_gallery_once():
    state = arrange(
        "move wants_noon to gallery_deck", painter="curator", display=["wants_lake", "wants_river"]
    )
    assert legal(state) == {"curate wants_lake", "curate wants_river", "skip"}
    play(state, "curate wants_lake")
    assert set(zone(state, "display")) == {"wants_noon", "wants_river"}
    assert (zone(state, "gallery_discard"), state.scores) == (["wants_lake"], [0, 0])
    assert not legal(next_turn(play(state, f"pass {COAST}")), "curate")


def test_the_wanderer_trades_the_whole_hand_once():
    state = arrange(painter="wanderer", hand=[COAST, LAKE])
    coming = zone(state, "deck")[:2]
    assert legal(state) == {"wander", "skip"}
    play(state, "wander")
    assert (set(zone(state, "discard")), set(zone(state, "P1.hand"))) == (
        {COAST, LAKE},
        set(coming),
    )
    assert not legal(next_turn(play(state, f"pass {coming[0]}")), "wander")


def test_the_wanderer_draws_one_at_a_time_through_a_reshuffle():
    state = play(arrange(painter="wanderer", hand=[COAST, LAKE], deck=[FOREST]), "wander")
    assert FOREST in zone(state, "P1.hand")
    assert sorted(zone(state, "P1.hand") + zone(state, "deck")) == sorted([COAST, LAKE, FOREST])
    assert (len(zone(state, "deck")), state.eval("cycles")) == (1, 1)


def test_the_charmer_sells_once_where_an_ordinary_sale_cannot():
    state = arrange(painter="charmer", studio=[FOREST], display=["wants_forest", "wants_lake"])
    assert legal(state) == {f"paint {COAST}", f"pass {COAST}"}
    play(state, f"pass {COAST}")
    assert legal(state) == {
        f"sell {FOREST} wants_forest",
        f"sell_freely {FOREST} wants_lake",
        "skip",
    }
    play(state, f"sell_freely {FOREST} wants_lake")
    assert (state.scores, zone(state, "P1.sold"), len(zone(state, "display"))) == (
        [1, 0],
        [FOREST],
        2,
    )
    next_turn(state)
    assert not legal(play(state, f"paint {zone(state, 'P1.hand')[0]}"), "sell_freely")


def dealer():
    display = ["wants_coast", "wants_forest", "wants_lake"]
    state = arrange(
        "move wants_autumn to gallery_deck", painter="dealer", studio=[FOREST], display=display
    )
    return play(state, f"paint {COAST}")


def test_the_dealer_makes_a_second_ordinary_sale_once():
    state = dealer()
    assert not legal(state, "sell_again")
    play(state, f"sell {COAST} wants_coast")
    assert legal(state) == {
        f"sell_again {FOREST} wants_forest",
        f"sell_again {FOREST} wants_autumn",
        "skip",
    }
    play(state, f"sell_again {FOREST} wants_forest")
    assert (state.scores, state.player, state.eval("dealer.uses")) == ([2, 0], 1, 0)


def test_the_dealer_needs_a_first_sale():
    assert play(dealer(), "skip").player == 1


def test_the_last_gallery_ends_the_game_after_the_turn():
    state = arrange(keep_galleries(1), painter="curator", display=["wants_coast", "wants_lake"])
    play(state, "curate wants_lake")
    assert (zone(state, "gallery_deck"), state.over) == ([], False)
    play(state, f"paint {COAST}", f"sell {COAST} wants_coast")
    assert len(zone(state, "display")) == 1
    assert (state.ended_by, state.scores, state.winners) == ("galleries_gone", [1, 0], [0])


def test_the_last_landscape_brings_the_discards_back_at_once():
    state = play(arrange(f"move {LAKE} to discard", deck=[FOREST]), f"pass {COAST}")
    assert (zone(state, "P1.hand"), zone(state, "discard"), state.over) == ([FOREST], [], False)
    assert set(zone(state, "deck")) == {LAKE, COAST}
    assert state.view(0)["zones"]["deck"] == [None, None]


@pytest.mark.parametrize(("done", "cycles", "over"), [(1, 2, True), (0, 1, True), (1, 3, False)])
def test_the_last_pass_through_the_deck_ends_the_game(done, cycles, over):
    state = play(arrange(f"cycles = {done}", deck=[FOREST], deck_cycles=cycles), f"pass {COAST}")
    assert (state.ended_by, zone(state, "discard")) == (
        ("deck_spent", [COAST]) if over else (None, [])
    )


def test_with_no_discards_the_deck_is_spent_and_later_draws_do_nothing():
    state = play(arrange(painter="collector", deck=[FOREST]), "draw_extra")
    assert not state.over
    play(state, f"pass {COAST}")
    assert (state.ended_by, zone(state, "P1.hand"), zone(state, "discard")) == (
        "deck_spent",
        [FOREST],
        [COAST],
    )


def test_the_galleries_name_the_ending_when_both_run_out():
    state = arrange(keep_galleries(1), display=["wants_coast"], deck=[FOREST])
    play(state, f"paint {COAST}", f"sell {COAST} wants_coast")
    assert (zone(state, "deck"), state.ended_by) == ([], "galleries_gone")


@pytest.mark.parametrize(("scores", "winners"), [((3, 4), [1]), ((4, 4), [0, 1])])
def test_the_highest_score_wins_and_ties_are_shared(scores, winners):
    state = arrange(f"P1.score = {scores[0]}", f"P2.score = {scores[1]}", deck=[FOREST])
    assert play(state, f"paint {COAST}").winners == winners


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
