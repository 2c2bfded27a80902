"""Cards are shown with their names, texts and present stats, and never with their code."""

import json
import random

import pytest
from helpers import game
from matches import begin, played, scene
from printed_games import SHOWN_NAMES, camp, odd

import ruleset
from ruleset.play.loaded_game import LoadedGame
from ruleset.play.seat_view import SeatView
from ruleset.show.stats import StatReader
from ruleset.show.words import Words

OPENING = "play Drummers_Boy", "play Net_Maker", "play Grey_Owl"


def load(path):
    return ruleset.load(path, engine="python")


def faces(match, seat, zone):
    seat_view = SeatView(match.loaded, match.state.slots, seat)
    program = seat_view.program
    groups = seat_view.groups([one.name for one in program.zones].index(zone))
    return {program.items[g.item].id: g.face for g in groups if g.item is not None}


def test_a_face_has_its_cost_text_and_changed_stats(tmp_path):
    match = played(begin(load(camp(tmp_path))), *OPENING)
    boy, owl = (faces(match, 1, "P1.field")[id] for id in ("Drummers_Boy", "Grey_Owl"))
    assert owl.values == ["keywords: flying, brave", "not flying▼", "power 3▲"]
    assert boy.values == ["fee wood 2, stone 1", "power 0▼"]
    assert boy.text == "Your other units have +2 power, and he has 0. Pay {W} or 2 wood, 1 stone."
    assert (boy.remarks, boy.image, owl.image) == (("flavour: He keeps time.",), 0, None)
    assert faces(match, 1, "P2.hand")["Grey_Owl"].values == ["keywords: flying, brave", "power 2"]


def test_the_table_has_the_stats_of_players_cells_and_pieces_and_no_code(tmp_path):
    body = scene(played(begin(load(camp(tmp_path))), *OPENING[:2]), 0).packed.body.decode()
    view = json.loads(body)
    assert [p["stats"][0]["value"] for p in view["players"]] == ["4▲", "3"]
    (cells,) = view["boards"]
    assert [cell["stats"][0]["value"] for cell in cells] == ["1", "0▼", "1"]
    assert cells[0]["things"][0]["stats"] == [{"name": "speed", "value": "3▲", "change": "above"}]
    shown = json.dumps({**view, "moved": None})  # The zones in `moved` are keys, and are not shown.
    assert [word for word in ("+=", "12345", "spare") if word in shown] == []


def test_a_look_can_hide_a_stat_or_a_text_and_its_label_wins(tmp_path):
    look = "look: {hide: [power, flavour, art], items: {card: {cases: {flying: {label: Bird}}}}}"
    match = begin(load(camp(tmp_path, look)))
    boy = faces(match, 0, "P1.hand")["Drummers_Boy"]
    assert (boy.stats, boy.remarks, boy.image) == ((), (), None)
    hand = json.loads(scene(match, 0).packed.body)["players"][0]["piles"][0]["things"]
    assert {thing["label"] for thing in hand} == {"Drummer's Boy", "Bird", "Net Maker"}


def test_a_translation_wins_over_a_name(tmp_path):
    text = "text: {de: {names: {Grey_Owl: Graue Eule}, lines: {He keeps time.: Er hält den Takt.}}}"
    match = begin(LoadedGame(Words(load(camp(tmp_path, text)), "de")))
    assert match.loaded.words.move("play Grey_Owl") == "play Graue_Eule"
    assert match.loaded.words.move("play Net_Maker") == "play Net Maker"
    assert faces(match, 0, "P1.hand")["Drummers_Boy"].remarks == ("flavour: Er hält den Takt.",)


def test_a_stat_whose_base_reads_a_secret_is_not_given_away(make):
    match = begin(
        make("""
        components:
          items:
            card:
              stats:
                held: sum(c.rank for c in me.hand)
                twice: it.held * 2
                buried: sum(c.rank for c in deck)
                size: count(me.hand)
              list: [{id: "k{rank}", each: {rank: 1..4}}]
          zones:
            front: {of: card, per: player}
        setup: move k1 to P1.front; move k2 to P1.hand; move k3 to P2.hand
    """)
    )
    shown = [[s.value for s in faces(match, n, "P1.front")["k1"].stats] for n in (0, 1, None)]
    assert shown == [["2", "4", "?", "1"], ["?", "?", "?", "1"], ["2", "4", "4", "1"]]


def test_copies_that_a_modifier_tells_apart_are_shown_apart(make):
    match = begin(
        make("""
        components:
          items:
            ox: {copies: 3, start: yard, stats: {pull: 1}}
          zones:
            yard: {of: ox}
        abilities: |
          for one in top(yard, 1): one.pull += 1
    """)
    )
    yard = next(
        p for p in json.loads(scene(match, 0).packed.body)["shared"]["piles"] if p["name"] == "yard"
    )
    assert [(one["size"], one["stats"][0]["value"]) for one in yard["things"]] == [
        (1, "2▲"),
        (2, "1"),
    ]


def test_shown_stats_are_the_engines_and_are_worked_out_only_for_seen_cards(monkeypatch):
    match, rng, read, changed = begin(game("duel")), random.Random(4), StatReader._shown, 0

    def watched(self, viewer, item, results):
        assert viewer.knows(item)
        return read(self, viewer, item, results)

    monkeypatch.setattr(StatReader, "_shown", watched)
    while not match.state.over:
        seat_view = SeatView(match.loaded, match.state.slots, 0)
        for number, zone in enumerate(seat_view.program.zones):
            groups = seat_view.groups(number) if zone.declared_name in ("field", "hand") else ()
            if zone.declared_name == "field":
                powers = [(s, g.size) for g in groups for s in g.face.stats if s.key == "power"]
                shown = sorted(int(stat.value) for stat, size in powers for _ in range(size))
                assert shown == sorted(match.state.eval(f"[u.power for u in {zone.name}]"))
                changed += any(stat.change for stat, _ in powers)
        match = match.played(rng.choice(match.state.moves()))
    assert changed


def test_the_log_tells_abilities_except_those_of_a_card_just_played(tmp_path):
    match = played(begin(load(camp(tmp_path))), *OPENING)
    assert [line.text for line in match.lines(0)][1:] == [
        "P1 chooses play Drummer's Boy.",
        "P2 chooses play Net Maker.",
        "Pup is created in P2's field (2 of them).",
        "P1 chooses play Grey Owl.",
        "Net Maker takes effect.",
        "Pup is destroyed.",
    ]
    assert [event.move for event in match.state.log() if event.kind == "move"] == list(OPENING)


def test_a_position_names_each_stat(cli, tmp_path):
    camp(tmp_path)
    typed = "play drummer's boy\nNet Maker\ngrey owl\nplay pup\ncard grey owl\ncard nobody\nrules\n"
    status, out, _ = cli("play", "camp.yaml", "--bots=human", "--save=game.json", typed=typed)
    assert (status, json.loads((tmp_path / "game.json").read_text())["moves"]) == (0, [*OPENING])
    assert "Grey Owl (P1's field)\n    keywords: flying, brave, not flying▼, power 3▲" in out
    assert "  hand 2:\n    Drummer's Boy (fee wood 2, stone 1, power 1)\n        Your other" in out
    assert "`play Pup` cannot be played" in out and "No card is called `nobody`." in out
    assert "Cards and pieces\n  Drummer's Boy\n    Your other units have +2 power" in out
    for told in (out, cli("replay", "game.json")[1]):
        assert "a1: cover 1, scout (speed 3▲)   b1: cover 0▼" in told and "reach 4▲" in told
        assert [word for word in ("+=", "spare", "Drummers_Boy") if word in told] == []


def test_odd_names_are_typed_shown_and_saved_as_text(cli, tmp_path):
    odd(tmp_path)
    typed = [f"play {name}\n{name.replace('’', chr(39))}\n" for name in SHOWN_NAMES]
    status, out, _ = cli(
        "play", "odd.yaml", "--bots=human", "--save=game.json", typed="".join(typed)
    )
    moves = json.loads((tmp_path / "game.json").read_text("utf-8"))["moves"]
    assert (status, len(moves), moves[0], moves[-1]) == (0, 20, "play card_1_1", "play Millers_Dog")
    for told in (out, cli("replay", "game.json")[1], cli("run", "odd.yaml", "--bots=random")[1]):
        assert [name for name in SHOWN_NAMES if f"P2 chooses play {name}" not in told] == []
        assert "\x1b" not in told


@pytest.mark.parametrize(
    ("move", "shown"),
    [
        ("go Old_Oak Orla_the_Bold", "go Old Oak, Orla, the Bold"),
        ("go Old+Old_Oak@P1.hand#2 3", "go Old+Old Oak@P1.hand#2, 3"),
        ("go one two", "go one two"),
        ("go three Old", "go three Old"),
    ],
)
def test_a_move_is_read_back_as_it_is_shown(make, move, shown):
    spec = """
        components:
          items:
            tree:
              start: wood
              list:
                - {name: Old}
                - {name: Old Oak}
                - {name: "Orla, the Bold"}
                - {id: one, name: Twin}
                - {id: two, name: Twin}
                - {id: three, name: one}
          zones:
            wood: {of: tree}
    """
    words = Words(make(spec))
    assert (words.move(move), words.name_reader.with_ids(shown)) == (shown, move)


def test_stats_that_are_tables_values_or_players(make):
    match = begin(
        make("""
        components:
          enums: {goods: [wood, stone], mood: [calm, wild]}
          items:
            mill:
              start: yard
              attrs: {cost: int per goods, mood: mood}
              stats: {cost: it.cost, mood: it.mood, boss: P1}
              list: [{name: Old Mill, cost: {wood: 2, stone: 0}, mood: calm}]
          zones:
            yard: {of: mill}
        abilities: |
          for one in yard:
            one.cost[wood] -= 2
            one.mood = wild
    """)
    )
    assert faces(match, 0, "yard")["Old_Mill"].values == ["cost wood 0▼", "mood wild◆", "boss P1"]


def test_a_menu_has_the_text_of_a_card_that_is_not_in_the_hand(cli, tmp_path):
    (tmp_path / "stall.yaml").write_text("""
ruleset: 1
name: Stall
players: 1
components:
  items:
    card:
      attrs: {text: text}
      start: stall
      list: [{name: Rope, text: It ties.}, {name: Lamp, text: It shines.}]
  zones: {stall: {of: card}, bag: {of: card}}
phases:
  buying: {turn: choose buy, until: empty(stall)}
actions:
  buy: {pick: {card: stall}, do: move card to bag}
""")
    out = cli("play", "stall.yaml", "--bots=human", typed="")[1]
    assert ") Rope\n        It ties.\n" in out and ") Lamp\n        It shines.\n" in out
