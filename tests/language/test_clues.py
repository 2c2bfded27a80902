"""What a seat can know of an item that it cannot see: outward hands, clues, backs, public vars."""

import json
import random

import pytest
from helpers import legal, play, random_states, write, zone

import ruleset
from ruleset.adapters.recall import describe
from ruleset.adapters.tensors import Encoder
from ruleset.diagnostics import SpecError
from ruleset.language.resolve import Kind, resolve

TABLE = """
ruleset: 1
name: Clues
players: 3
components:
  enums: {colour: [red, green, blue]}
  items:
    card:
      attrs: {colour: colour, rank: int, tier: 1..2, wild: bool, cost: int per colour}
      vars: {tapped: {start: false, visible: all}, wear: {start: 0, range: 0..3}}
      start: deck
      list:
        - {id: "{colour}{rank}", each: {colour: colour, rank: 1..4}, tier: 1 + rank // 3}
        - {id: joker, tier: 1, wild: true, copies: 2}
  zones:
    deck: {of: card, visible: none}
    pile: {of: card}
    heap: {of: card, visible: top}
    hand: {of: card, per: player, visible: others}
    stash: {of: card, per: player, visible: owner}
  vars:
    brow: {per: player, start: 0, range: 0..9, visible: others}
setup: |
  shuffle deck
  move [red1, green2, red3] to P1.hand
  move [blue1, blue2] to P2.hand
  move [blue3, green4] to P3.hand
phases:
  play: {turn: choose act, until: round > 8}
"""


def load(tmp_path, do="", more="", engine="python", action=""):
    write(tmp_path / "table.yaml", TABLE)
    body = "".join(f"\n      {line}" for line in (do or "me.score += 1").splitlines())
    text = f"extends: table.yaml\n{more}\nactions:\n  act:\n    {action}\n    do: |{body}\n"
    return ruleset.load(write(tmp_path / "game.yaml", text), engine=engine)


def after(tmp_path, do, more="", **keys):
    return play(load(tmp_path, do, more, **keys).start(1), "act")


def clues(state, seat=0, name="P1.hand"):
    return state.view(seat)["clues"].get(name)


def hands(state, seat=0, name="P1.hand", count=60):
    return [zone(state.resample(seat, seed), name) for seed in range(count)]


def shown(state, seat):
    return [event.text for event in state.log(seat) if event.kind == "reveal"]


def test_everyone_but_its_owner_sees_an_outward_hand_or_var(tmp_path):
    state = after(tmp_path, "P1.brow = 7")
    assert [state.view(seat)["zones"]["P1.hand"] for seat in range(3)] == [
        [None] * 3,
        *[["red1", "green2", "red3"]] * 2,
    ]
    assert [state.view(seat)["vars"]["P1.brow"] for seat in range(3)] == [None, 7, 7]
    assert len({state.resample(0, seed).eval("P1.brow") for seed in range(60)}) == 10
    assert {state.resample(1, seed).eval("P1.brow") for seed in range(9)} == {7}
    assert "clues" not in state.view(0)


def test_an_outward_hand_is_picked_by_place_and_its_copies_stay_apart(tmp_path):
    game = load(tmp_path, action="pick: {card: P1.hand}")
    state = game.start(1, given="move all P1.hand to deck; move all joker to P1.hand")
    assert legal(state) == {"act P1.hand#1", "act P1.hand#2"}
    state.play("act P1.hand#1")
    assert legal(state) == {"act joker@P1.hand#1", "act joker@P1.hand#2"}


def test_a_revealed_attr_is_in_the_view_the_log_and_every_guess_of_its_audience(tmp_path):
    state = after(tmp_path, "reveal top(P1.hand).colour to P1")
    assert clues(state) == [{"colour": ["red"]}, {}, {}]
    assert (clues(state, 1), shown(state, 1)) == (None, [])
    assert shown(state, 0) == ["Shown to P1: colour red for P1.hand#1"]
    assert {hand[0] for hand in hands(state)} == {"red1", "red2", "red3", "red4"}
    assert len({hand[1][:-1] for hand in hands(state)}) == 4


@pytest.mark.parametrize(
    "do",
    [
        "reveal P1.hand.colour == red to P1",
        "reveal (P1.hand.colour != red) to P1",
        "for c in P1.hand: reveal c.colour == red to P1",
        "for c in P1.hand if c.colour == red: reveal c.colour to P1",
        "for c in P1.hand:\n  if red == c.colour: reveal c.colour to P1",
        "reveal [c for c in P1.hand if c.colour == red].colour to P1",
    ],
)
def test_showing_which_cards_are_red_shows_that_the_others_are_not(tmp_path, do):
    state = after(tmp_path, do)
    red, not_red = {"colour": ["red"]}, {"colour": [None, "green", "blue"]}
    assert clues(state) == [red, not_red, red]
    assert shown(state, 0) == [
        "Shown to P1: colour red for P1.hand#1, P1.hand#3",
        "Shown to P1: colour not red for P1.hand#2",
    ]
    assert {tuple(card[:3] == "red" for card in hand) for hand in hands(state)} == {(1, 0, 1)}


@pytest.mark.parametrize(
    ("do", "expected"),
    [
        # Nothing is shown, so the player does not learn which colour was looked for.
        ("for c in P1.hand if c.colour == blue: reveal c.colour to P1", None),
        (
            "for c in P1.hand if c.colour == red and c.rank == 1: reveal c.colour to P1",
            [{"colour": ["red"]}, {}, {}],
        ),
        ("for c in P1.hand if c.rank == 1: reveal c.colour to P1", [{"colour": ["red"]}, {}, {}]),
    ],
)
def test_no_negative_is_drawn_from_any_other_selection(tmp_path, do, expected):
    assert clues(after(tmp_path, do)) == expected


@pytest.mark.parametrize(
    ("what", "clue", "words"),
    [
        ("rank > 2", {"rank": [None, 1, 2]}, "rank not 3 or 4"),
        ("rank in [1, 4]", {"rank": [1, 4]}, "rank 1 or 4"),
        ("wild", {"wild": [False]}, "not wild"),
        ("id", {"id": ["red1"]}, "id red1"),
    ],
)
def test_other_questions(tmp_path, what, clue, words):
    state = after(tmp_path, f"reveal top(P1.hand).{what} to players")
    assert clues(state)[0] == clue
    assert shown(state, 2) == [f"Shown to everyone: {words} for P1.hand#1"]


@pytest.mark.parametrize(
    ("then", "name", "place"),
    [
        ("move top(deck) to P1.hand", "P1.hand", 1),
        ("move top(P1.hand) to deck at 3", "deck", 2),
        ("swap top(P1.hand), bottom(deck)", "deck", -1),
        ("swap P1.hand, deck", "deck", 0),
        ("move bottom(P1.hand) to pile", "P1.hand", 0),
        ("bottom(P1.hand).wear = 1", "P1.hand", 0),
    ],
)
def test_a_clue_follows_its_card(tmp_path, then, name, place):
    state = after(tmp_path, f"reveal top(P1.hand).colour to P1\n{then}")
    assert clues(state, 0, name)[place] == {"colour": ["red"]}
    assert all(hand[place].startswith("red") for hand in hands(state, 0, name, 20))


@pytest.mark.parametrize(
    "then",
    [
        "shuffle P1.hand",
        "move random(P1.hand) to deck",
        "move top(P1.hand) to deck at roll(4)",
        "move top(P1.hand) to pile",
    ],
)
def test_a_clue_goes_when_its_card_is_lost_or_shown(tmp_path, then):
    assert after(tmp_path, f"reveal top(P1.hand).colour to P1\n{then}").view(0)["clues"] == {}


def test_a_player_follows_the_card_that_they_pick_by_its_place(tmp_path):
    do = "reveal me.hand.rank to me\nmove card to bottom of me.hand"
    state = play(load(tmp_path, do, action="pick: {card: me.hand}").start(1), "act P1.hand#1")
    assert clues(state) == [{"rank": [2]}, {"rank": [3]}, {"rank": [1]}]


def test_a_move_that_is_only_tried_gives_no_clue(tmp_path):
    game = load(tmp_path, "reveal P1.hand.colour to P1", action="ensure: me.score == 0")
    assert clues(game.start(1)) is None


MANY = """
components:
  items:
    card:
      list: [{id: "c{n}", each: {n: 1..991}}, {id: "{hue}{n}", each: {hue: colour, n: 1..4}}]
"""
BACKS = "components: {items: {card: {back: [tier]}}}"


def test_a_back_shows_wherever_the_card_lies_and_guesses_keep_it(tmp_path):
    state = after(tmp_path, "shuffle deck; move top(deck) to P2.stash", BACKS)
    tiers = state.eval("[c.tier for c in deck]")
    assert clues(state, 0, "deck") == [{"tier": [tier]} for tier in tiers]
    assert clues(state, 1, "P1.hand") is None
    guesses = [state.resample(0, seed) for seed in range(20)]
    assert all(guess.eval("[c.tier for c in deck]") == tiers for guess in guesses)
    assert len({str(zone(guess, "deck")) for guess in guesses}) == 20
    tier = state.eval("top(P2.stash).tier")
    texts = [event.text for event in state.log(0)]
    assert f"a hidden card (tier {tier}) goes from deck to P2.stash" in texts


def test_a_public_var_shows_on_a_hidden_card_and_stays_with_its_place(tmp_path):
    state = after(tmp_path, "reveal top(P1.hand) to P1\nbottom(P1.hand).tapped = true")
    view = state.view(0)
    assert view["zones"]["P1.hand"] == ["red1", None, None]
    assert view["details"]["P1.hand"][1:] == [{"tapped": False}, {"tapped": True}]
    guesses = [state.resample(0, seed) for seed in range(40)]
    assert all(guess.view(0) == view for guess in guesses)
    assert len({zone(guess, "P1.hand")[2] for guess in guesses}) > 4


def test_a_holds_can_read_a_public_var_and_is_met_along_with_the_clues(tmp_path):
    holds = "components: {zones: {hand: {holds: not it.tapped or it.rank == 3}}}"
    state = after(tmp_path, "bottom(P1.hand).tapped = true\nreveal P1.hand.colour to P1", holds)
    for hand in hands(state):
        assert ([card[:-1] for card in hand], hand[2]) == (["red", "green", "red"], "red3")


MIXED = """
extends: table.yaml
components: {items: {card: {back: [tier]}}}
phases:
  play: {turn: choose ask | peek | tap | scuff | bury | hide | pass | trade | mix | lay | draw}
actions:
  ask: {pick: {p: players, hue: colour}, do: reveal p.hand.colour == hue to players}
  peek: {pick: {p: players}, do: "reveal (top(deck, 2) + p.stash).rank > 2 to me"}
  tap: {pick: {card: me.hand + me.stash}, do: card.tapped = not card.tapped}
  scuff: {pick: {card: me.stash}, do: card.wear = 1}
  bury: {pick: {card: me.hand, n: 1..3}, secret: true, do: move card to deck at n}
  hide: {pick: {card: me.hand + pile}, do: move card to me.stash}
  pass: {do: rotate hand by 1}
  trade: {pick: {own: me.hand, other: after(me).stash}, do: "swap own, other"}
  mix: {do: shuffle deck; move all heap to deck at roll(3)}
  lay: {pick: {card: me.stash}, do: move card to heap at 2}
  draw: {do: "move top(deck, 1) to me.hand"}
"""


def mixed(tmp_path, engine="python"):
    write(tmp_path / "table.yaml", TABLE)
    return ruleset.load(write(tmp_path / "game.yaml", MIXED), engine=engine)


def test_in_random_play_no_clue_lies_and_no_guess_tells_or_breaks_anything(tmp_path):
    game, rng, checked = mixed(tmp_path), random.Random(1), 0
    encoder = Encoder(game.program, range(0))
    for state in (state for seed in range(12) for state in random_states(game, seed)):
        seat = rng.randrange(3)
        guess = state.resample(seat, rng.randrange(1000))
        assert json.dumps(guess.view(seat)) == json.dumps(state.view(seat))
        assert (encoder.encode(guess.slots, seat) == encoder.encode(state.slots, seat)).all()
        assert seat != state.player or guess.moves() == state.moves()
        assert zones_of(guess.resample(seat, 1)) == zones_of(state.resample(seat, 1))
        for one, viewer in ((one, viewer) for one in (state, guess) for viewer in range(3)):
            for name, found in one.view(viewer)["clues"].items():
                for card, clue in zip(zone(one, name), found, strict=True):
                    assert all(attrs_of(card)[attr] in values for attr, values in clue.items())
                    checked += "colour" in clue or "rank" in clue
    assert checked > 500


def zones_of(state):
    return state.snapshot()["zones"]


def attrs_of(card):
    if card == "joker":
        return {"colour": None, "rank": None, "tier": 1}
    return {"colour": card[:-1], "rank": int(card[-1]), "tier": 1 + int(card[-1]) // 3}


def test_both_engines_give_the_same_games_and_guesses(tmp_path):
    games = mixed(tmp_path), mixed(tmp_path, "native")
    for seed in range(4):
        for ours, theirs in zip(*(random_states(game, seed) for game in games), strict=True):
            assert ours.position == theirs.position
            assert ours.resample(seed % 3, 5).position == theirs.resample(seed % 3, 5).position


def test_a_clue_a_back_and_a_public_var_are_in_the_tensor_and_the_information_state(tmp_path):
    state = after(tmp_path, "reveal P1.hand.colour == red to P1; top(P1.hand).tapped = true", BACKS)
    encoder = Encoder(state.game.program, range(0))

    def rows(name, seat):
        # The hidden zones are the deck, the heap, and then P1's hand.
        return encoder.parts[name].of(encoder.encode(state.slots, seat))[2, :3].tolist()

    assert rows("card.clues.colour", 0) == [[1, 0, 1, 1], [0, 1, 0, 0], [1, 0, 1, 1]]
    assert rows("card.clues.colour", 1) == rows("card.places.colour", 0) == [[0] * 4] * 3
    assert rows("card.places.colour", 1) == [[0, 1, 0, 0], [0, 0, 1, 0], [0, 1, 0, 0]]
    assert rows("card.places.tier", 0) == [[1, 0], [1, 0], [0, 1]]
    assert rows("card.places.tapped", 0) == [[[1]], [[0]], [[0]]]
    assert "clues to P1.hand: [{'colour': ['red']" in describe(state.game.program, state.slots, 0)


@pytest.mark.parametrize(
    ("do", "more", "message"),
    [
        ("reveal top(deck).wear to me", "", "give it `visible: all`"),
        ("reveal deck.cost to me", "", "`cost` is not one"),
        ("reveal 2 < top(deck).rank to me", "", "with the attr on the left"),
        ("reveal top(deck).wild or top(deck).tier == 1 to me", "", "only one comparison"),
        ("reveal deck.id to me", MANY, "1,003 values"),
        ("reveal deck.rank == roll(4) to me", "", "cannot use chance"),
        ("reveal deck.colour == 3 to me", "", "3"),
        ("reveal deck.color to me", "", "colour"),
        ("reveal deck.colour to pile", "", "player"),
        ("", "components: {items: {card: {back: [teir]}}}", "did you mean `tier`"),
        ("", "components: {items: {card: {back: wear}}}", "give it `visible: all`"),
        ("", "components: {zones: {pile: {visible: others}}}", "needs `per: player`"),
        ("", "components: {vars: {n: {start: true, visible: others}}}", "needs `per: player`"),
        ("", "components: {items: {card: {vars: {wear: {visible: none}}}}}", "hidden zone"),
    ],
)
def test_a_mistake_is_named(tmp_path, do, more, message):
    with pytest.raises(SpecError) as failure:
        load(tmp_path, do, more)
    assert message in failure.value.diagnostics[0].message


def test_a_given_cannot_reveal_an_attr_that_no_rule_does(tmp_path):
    with pytest.raises(SpecError, match="no rule reveals `rank`"):
        load(tmp_path, "reveal deck.colour to me").start(1, given="reveal deck.rank to P1")


def test_the_resolver_knows_the_attr_of_a_back_or_a_collection_and_the_key_of_a_holds(tmp_path):
    more = f"{BACKS[:-1]}, zones: {{rack: {RACK}}}}}"
    game = load(tmp_path, "reveal me.hand.rank > 1 to me; reveal top(deck, 2).colour to me", more)
    index = resolve(game.compiled.document)
    own = [one for one in index.occurrences if one.region.file.endswith("game.yaml")]
    assert not index.unresolved and not any(one.guessed for one in own)
    found = {(symbol.name, symbol.kind) for one in own for symbol in one.symbols}
    attrs = {(name, Kind.ATTR) for name in ("tier", "rank", "colour")}
    assert found >= {*attrs, ("key2", Kind.BUILT_IN), ("brow", Kind.VAR)}


def test_the_terminal_writes_what_is_known_on_a_hidden_card_and_refuses_to_undo_a_clue(
    cli, tmp_path
):
    load(tmp_path, "reveal top(me.hand).colour to me; bottom(me.hand).tapped = true", BACKS)
    _, out, _ = cli("play", "game.yaml", "--bots=human,random,random", typed="act\nundo\n")
    assert "#1 ? (colour red, tier 1)  #2 ? (tier 1)  #3 ? (tier 2, tapped)" in out
    assert "Something hidden has been drawn or revealed since" in out


RACK = '{of: card, per: [colour, player], holds: "it.colour == key1 and key2.brow >= 0"}'
WHISPER = "pick: {p: others, hue: colour}\n    secret: true"
RED = "any(c.colour == red for c in {}.hand)"


@pytest.mark.parametrize(
    ("action", "do", "leaks"),
    [
        (f"when: {RED.format('me')} or turn > 0", "", True),
        (f"pick: {{p: others}}\n    when: {RED.format('p')} or p == after(me)", "", False),
        (f"pick: {{p: players}}\n    when: p != me and {RED.format('p')} or p == me", "", False),
        (f"pick: {{p: players}}\n    when: {RED.format('p')} or p != me", "", True),
        ("pick: {n: 0..9}\n    when: n != me.brow", "", True),
        ("pick: {n: 0..9}\n    when: n != after(me).brow", "", False),
        ("pick: {c: me.hand}\n    when: c.tier == 1 or not c.tapped", "", False),
        ("pick: {c: me.hand}", 'say "{c.tier} {c.tapped}"', False),
        ("pick: {c: me.hand}", 'reveal c.colour to players\nsay "{c.colour}"', False),
        ("pick: {c: me.hand}", 'reveal c.colour to me\nsay "{c.colour}"', False),
        ("pick: {c: me.hand}", 'reveal c.colour to others\nsay "{c.colour}"', True),
        ("pick: {c: me.hand}", 'reveal c.colour to players\nsay "{c.wild}"', True),
        ("pick: {c: me.hand}", "c.tapped = c.wild", True),
        (WHISPER, "reveal p.hand.colour == hue to p", False),
        (WHISPER, "reveal p.hand.colour == hue to players", True),
        ("pick: {c: me.hand}", "reveal c.colour == top(deck).colour to me", True),
    ],
)
def test_validate_finds_leaks(cli, tmp_path, action, do, leaks):
    load(tmp_path, do, BACKS, action=action)
    _, out, _ = cli("validate", "game.yaml", "--playouts", 20)
    assert ("[leak]" in out, "error[" in out) == (leaks, False), out
