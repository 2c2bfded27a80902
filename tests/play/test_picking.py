"""Moves are made pick by pick, and each pick is something on the table or a button."""

import json
from itertools import groupby

import pytest
from helpers import BUNDLED, crowded, write
from matches import begin, loaded, played, random_matches, scene
from sweeps import sample

import ruleset
from ruleset.play.match import Refused
from ruleset.spec.load.files import bundled


def reachable(picker, action_first):
    moves, seen, paths = set(), set(), [[]]
    while paths:
        path = paths.pop()
        question = picker.ask(path, action_first)
        assert question.move or question.options
        moves |= {question.move} - {None}
        for option in question.options:
            # The order of a subset does not matter, and there are very many orders.
            picks = (tuple(sorted(keys)) for _, keys in groupby(path, "done".__eq__))
            key = *picks, option.key, question
            if key not in seen:
                seen.add(key)
                paths.append([*path, option.key])
    return moves


def keys_on_the_table(view, program):
    cells = [face for board in view["boards"] for face in board]
    names = [program.zones[cell].name for board in program.boards for cell in board.cells]
    zones = [*zip(names, cells, strict=True)]
    zones += ((p["zone"], p) for one in (view["shared"], *view["players"]) for p in one["piles"])
    things = {f"i:{name}#{t['depth']}" for name, own in zones for t in own.get("things", ())}
    return things | {f"z:{name}" for name, _ in zones} | {f"p:{n}" for n in range(program.players)}


def check(match):
    own = scene(match, match.state.player)
    for action_first in (False, True):
        assert reachable(own.picker, action_first) == set(match.state.moves())
    lit = {key for option in own.picker.options.values() for key in option.lights}
    lit = {key for key in lit if key[0] != "s"}  # A feature's mark is drawn with the question.
    assert lit <= keys_on_the_table(json.loads(own.packed.body), match.loaded.game.program)


@pytest.mark.parametrize("name", sample(BUNDLED, 14, "picks", keep=["island", "tiles"]))
def test_every_legal_move_can_be_picked(name):
    for match in list(random_matches(loaded(name), 3))[::3]:
        check(match)


@pytest.mark.parametrize(
    "name", sample((n for n, path in bundled().items() if "\nlook:" in path.read_text("utf-8")), 4)
)
def test_a_game_needs_no_look_and_plays_the_same_without_one(name, tmp_path):
    spec = write(tmp_path / "bare.yaml", f"extends: {name}\nlook: null")
    bare = list(random_matches(ruleset.load(spec, crowded(name).players, engine="python"), 5))
    check(bare[-1])
    dressed = list(random_matches(loaded(name), 5))
    assert scene(dressed[-1], 0).packed != scene(bare[-1], 0).packed
    assert [m.state.slots for m in bare] == [m.state.slots for m in dressed]


ODD = """
    setup: |
      shuffle deck
      for p in players: move top(deck, 3) to p.hand
      move all joker to P1.hand
      move top(P1.supply, 2) to b2
    look: {hide: [heap, hand]}
    phases: {play: {turn: may steal | dump | aim | lift | wait}}
    actions:
      steal: {pick: {card: after(me).hand}, do: move card to me.hand}
      dump: {pick: {cards: "subsets(me.hand)", place: "[pile, heap]"}, do: move cards to place}
      aim: {pick: {who: players, way: suit, far: -1..1, sure: [true, false]}}
      lift: {pick: {pawn: b2}, do: move pawn to me.supply}
"""


def test_picks_of_every_sort(make):
    for match in random_matches(make(ODD), 1, 12):
        check(match)


def test_a_click_plays_only_an_action_that_was_named():
    game = crowded("sunset")
    given = "move all P1.painter to box; move charmer to P1.painter; next_player = P1\n"
    given += "move all display to gallery_deck; move [wants_lake, wants_forest] to display\n"
    given += "move autumn_forest_sunset to P1.studio; move spring_river_noon to P1.hand"
    match = begin(loaded("sunset"))
    match.steps[0].state = game.start(1, given=given)
    ask = scene(played(match, "pass spring_river_noon"), 0).picker.ask
    assert str(ask(["i:P1.studio#1", "i:display#2"]).move).startswith("sell autumn")
    assert [one.label for one in ask(["i:P1.studio#1", "i:display#1"]).options] == ["Sell freely"]
    with pytest.raises(Refused):
        ask(["i:P2.hand#1"])


def test_a_number_named_like_an_attr_lights_its_cells():
    options = scene(begin(loaded("connect-four")), 0).picker.ask([]).options
    assert options[2].lights == tuple(f"z:c{row}" for row in range(1, 7))
