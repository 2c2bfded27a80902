"""Each rule and ruling of docs/games/pompeii.md, in a position made for it."""

from collections import Counter

import pytest
from helpers import game, legal, play, zone

import ruleset

CELLS = [f"{column}{row}" for row in range(1, 10) for column in "abcdefghi"]
GATES = {"e9", "e1", "a5", "i5"}
SECTIONS = {
    "a": "c9 c8 d8 a7 b7 c7 d7",
    "b": "g8 h8 f7 g7 h7 g6 h6",
    "c": "b4 c4 b3 c3 d3 b2 c2",
    "d": "h4 i4 g3 h3 g2 h2 g1",
    "e": "d6 e6 d5 e5 f5 e4 f4",
}
CLEAR = """
for p in players: move all p.hand to deck
move [card for card in deck if is_eruption(card)] to box
"""


def district(number):
    row, column = divmod(number - 1, 3)
    cells = {f"{c}{9 - 3 * row - r}" for c in "abcdefghi"[3 * column :][:3] for r in range(3)}
    return cells - GATES


def arrange(*given, pieces_at=None, lava="", phase=None, players=2, spec="pompeii", **params):
    lines = [CLEAR, *(f"{cell}.lava = true" for cell in lava.split())]
    for seat, cells in enumerate(pieces_at or ()):
        lines += (f"move top(P{seat + 1}.supply) to {cell}" for cell in cells.split())
    if not phase:
        lines += ["for p in players:\n  if p != P1: move city1 to p.hand"]
    return game(spec, players, **params).start(1, given="\n".join([*lines, *given]), phase=phase)


def escape(*pieces_at, **options):
    return arrange(pieces_at=pieces_at, phase="escape", **options)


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


def test_params_shape_the_setup():
    state = game("pompeii", 3, pieces=6, hand_size=5, eruptions=1).start(1)
    assert [len(zone(state, name)) for name in ("P3.supply", "P3.hand", "box")] == [6, 5, 4]


def test_hands_the_deck_and_the_box_are_secret():
    state = game("pompeii").start(1)
    zones = state.view(0)["zones"]
    assert zones["P1.hand"] == zone(state, "P1.hand")
    assert (zones["P2.hand"], zones["deck"], zones["box"]) == ([None] * 2, [None] * 35, [None] * 2)


def test_gates_and_stars():
    state = game("pompeii").start(1)
    assert cells_where(state, "true") == set(CELLS)
    assert cells_where(state, "cell.gate") == GATES
    assert cells_where(state, "cell.star") == {"a1", "a9", "i1", "i9"}


@pytest.mark.parametrize("number", range(1, 10))
def test_a_card_places_anywhere_in_its_district(number):
    state = arrange(f"move city{number} to P1.hand")
    assert legal(state) == {f"place city{number} {cell}" for cell in district(number)}


def test_twin_cards_give_one_move():
    state = arrange("repeat 2: move city5 to P1.hand")
    assert len(state.moves()) == 9


def test_placing_spends_the_card_and_draws():
    state = play(arrange("move city5 to P1.hand", "move city9 to deck"), "place city5 e5")
    assert state.eval("[e5.owner]") == [0]
    assert len(zone(state, "P1.supply")) == 11
    assert (zone(state, "discard"), zone(state, "P1.hand")) == (["city5"], ["city9"])


def test_play_goes_clockwise():
    state, order = arrange("move city5 to P1.hand", players=3), []
    for _ in range(4):
        order.append(state.player)
        state.play(state.moves()[0])
    assert order == [0, 1, 2, 0]


def test_nothing_is_drawn_from_an_empty_deck():
    state = play(arrange("move city5 to P1.hand", "move all deck to discard"), "place city5 e5")
    assert (zone(state, "P1.hand"), state.player) == ([], 1)


def test_placing_bumps_a_rival_home():
    state = play(arrange("move city5 to P1.hand", pieces_at=["", "e5"]), "place city5 e5")
    assert state.eval("[p.owner for p in e5]") == [0]
    assert state.eval("[count(p.supply) for p in players]") == [11, 12]


def test_placing_can_bump_ones_own_piece():
    state = play(arrange("move city5 to P1.hand", pieces_at=["e5"]), "place city5 e5")
    assert (len(zone(state, "e5")), len(zone(state, "P1.supply"))) == (1, 11)


def test_placing_needs_a_piece_in_the_supply_beforehand():
    state = arrange("move city5 to P1.hand", pieces_at=["e5"], pieces=1)
    assert legal(state) == {f"relocate city5 e5 {cell}" for cell in district(5) - {"e5"}}


def test_nobody_settles_on_lava():
    state = arrange("move city5 to P1.hand", pieces_at=["a1"], lava=SECTIONS["e"])
    free = {"f6", "d4"}
    assert legal(state, "place") == {f"place city5 {cell}" for cell in free}
    assert legal(state, "relocate") == {f"relocate city5 a1 {cell}" for cell in free}


def test_relocating_takes_ones_own_piece_to_an_empty_cell():
    state = arrange("move city5 to P1.hand", pieces_at=["a1 d4", "e5 i9"])
    targets = district(5) - {"d4", "e5"}
    assert legal(state, "relocate") == {
        f"relocate city5 {a} {b}" for a in ("a1", "d4") for b in targets
    }


def test_relocating_spends_the_card():
    state = play(arrange("move city5 to P1.hand", pieces_at=["a1"]), "relocate city5 a1 e5")
    assert cells_where(state, "not empty(cell)") == {"e5"}
    assert (zone(state, "discard"), len(zone(state, "P1.supply"))) == (["city5"], 11)


def test_discarding_is_only_a_last_resort():
    hand = "move city5 to P1.hand", "move city7 to P1.hand"
    stuck = arrange(*hand, "move all P1.supply to lost")
    assert legal(stuck) == {"discard city5", "discard city7"}
    assert zone(play(stuck, "discard city7"), "discard") == ["city7"]
    assert len(zone(stuck, "P1.hand")) == 2
    assert not legal(arrange(*hand, lava=" ".join(district(5))), "discard")


def test_a_drawn_eruption_is_shown_in_place_of_a_card():
    state = play(arrange("move city5 to P1.hand", "move eruption_c to deck"), "place city5 e5")
    assert state.view(1)["zones"]["P1.omen"] == ["eruption_c"]
    assert zone(state, "P1.hand") == []
    assert cells_where(state, "cell.lava") == set()


@pytest.mark.parametrize("section", SECTIONS)
def test_an_eruption_must_be_played_and_buries_its_section(section):
    cells = SECTIONS[section].split()
    given = "move city5 to P1.hand", f"move eruption_{section} to P1.omen"
    state = arrange(*given, pieces_at=[f"{cells[0]} a1", cells[-1]])
    assert legal(state) == {"erupt"}
    state.play("erupt")
    assert cells_where(state, "cell.lava") == set(cells)
    assert cells_where(state, "not empty(cell)") == {"a1"}
    assert (len(zone(state, "lost")), zone(state, "discard")) == (2, [f"eruption_{section}"])
    assert (zone(state, "P1.omen"), len(zone(state, "P1.hand"))) == ([], 2)


def test_the_draw_after_an_eruption_may_be_another():
    state = play(arrange("move eruption_a to P1.omen", "move eruption_b to deck"), "erupt")
    assert zone(state, "P1.omen") == ["eruption_b"]


def test_the_last_eruption_ends_the_settling_and_the_next_player_begins():
    given = "move eruption_a to P2.omen", "next_player = P2"
    options = {"pieces_at": ["e2", "b5", "h5"], "players": 3}
    state = play(arrange(*given, "erupted = 2", **options), "erupt")
    assert state.eval("phase") == "settle"
    state = play(arrange(*given, "erupted = 3", **options), "erupt")
    assert (state.eval("phase"), state.player, legal(state)) == ("escape", 2, {"step h5 i5"})
    assert len(zone(state, "P2.hand")) == 2


def test_an_empty_city_does_not_end_the_settling():
    given = "move eruption_e to P1.omen"
    assert not play(arrange(given, pieces_at=["e5"]), "erupt").over


def test_pieces_are_counted_then_cut_off_then_stars_score():
    state = escape("a9 a1 e2", "i9 i1", lava=SECTIONS["a"])
    assert state.eval("[p.in_play for p in players]") == [3, 2]
    assert cells_where(state, "not empty(cell)") == {"a1", "e2", "i9", "i1"}
    assert (len(zone(state, "lost")), state.scores) == (1, [1, 2])


@pytest.mark.parametrize("bonus", [0, 3])
def test_a_star_scores_the_bonus_once(bonus):
    state = escape("a1", star_bonus=bonus)
    assert state.scores == [bonus, 0]
    assert play(state, "step a1 a2").scores == [bonus, 0]


def test_a_step_is_orthogonal_and_toward_the_nearest_gate():
    assert legal(escape("c2")) == {"step c2 d2", "step c2 c1"}
    assert legal(escape("e5")) == {f"step e5 {cell}" for cell in ("e6", "e4", "d5", "f5")}


def test_the_walk_goes_round_the_lava():
    assert legal(escape("h1", lava="g1 g2")) == {"step h1 h2", "step h1 i1"}
    assert legal(escape("f2", lava="e2 f1")) == {"step f2 f3", "step f2 g2"}


def test_other_pieces_block_a_step_but_do_not_lengthen_the_walk():
    assert legal(escape("e3 c2", "e2 d2")) == {"step c2 c1"}


def test_a_gate_saves_the_piece_at_once_and_scores():
    state = play(escape("e2", "d1"), "step e2 e1")
    assert (zone(state, "e1"), zone(state, "P1.saved"), state.scores) == ([], ["piece"], [1, 0])
    assert legal(state) == {"step d1 e1"}


def test_a_player_with_no_step_is_passed_over():
    state = escape("e3", "", "e2", players=3)
    assert (state.player, legal(state)) == (2, {"step e2 e1"})
    assert play(state, "step e2 e1").player == 0


def test_the_lava_stands_still():
    state = play(escape("e4", lava="a1"), "step e4 e3", "step e3 e2", "step e2 e1")
    assert cells_where(state, "cell.lava") == {"a1"}


def test_the_lava_spreads_one_cell_after_every_nth_step_by_anyone():
    state = play(escape("e2 e6", "h5 f6", lava="a1", lava_spread=2), "step e2 e1")
    assert cells_where(state, "cell.lava") == {"a1"}
    play(state, "step h5 i5")
    assert cells_where(state, "cell.lava") == {"a1", "a2", "b1"}
    play(state, "step e6 e7")
    assert len(cells_where(state, "cell.lava")) == 3
    play(state, "step f6 f7")
    assert cells_where(state, "cell.lava") == {"a1", "a2", "b1", "a3", "b2", "c1"}


def test_spreading_spares_gates_takes_pieces_and_cuts_off_others():
    state = play(escape("e7", "c1 a9", lava="d1 b8", lava_spread=1), "step e7 e8")
    assert "e1" not in cells_where(state, "cell.lava")
    assert cells_where(state, "not empty(cell)") == {"e8"}
    assert len(zone(state, "lost")) == 2


def test_walks_are_measured_again_after_a_spread():
    state = escape("e7", "e3", lava="d2", lava_spread=1)
    assert state.eval("e3.walk") == 2
    assert legal(play(state, "step e7 e8")) == {"step e3 f3"}


def test_the_highest_score_wins_when_the_city_is_empty():
    state = play(escape("e2", "e8 b5"), "step e2 e1", "step e8 e9")
    assert not state.over
    play(state, "step b5 a5")
    assert (state.over, state.ended_by, state.scores, state.winners) == (
        True,
        "city_empty",
        [1, 2],
        [1],
    )


def test_the_game_ends_at_once_if_nobody_can_get_out():
    state = escape("", "a9", lava=SECTIONS["a"])
    assert (state.over, state.ended_by, state.scores) == (True, "city_empty", [0, 0])


def test_a_tie_goes_to_more_pieces_in_play():
    state = play(escape("e2", "e8 a9", lava=SECTIONS["a"]), "step e2 e1", "step e8 e9")
    assert (state.scores, state.winners) == ([1, 1], [1])


def test_a_full_tie_goes_to_the_earlier_seat():
    state = play(escape("", "e8", "e2", players=3), "step e8 e9", "step e2 e1")
    assert (state.scores, state.winners) == ([0, 1, 1], [1])


@pytest.mark.parametrize(
    ("number", "house"), [*enumerate(["a9", "e8", "i9", "b5", "e5", "h5", "a1", "e2", "i1"], 1)]
)
def test_nine_houses(number, house):
    state = arrange(f"move city{number} to P1.hand", spec="pompeii-nine-houses")
    assert legal(state) == {f"place city{number} {house}"}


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
