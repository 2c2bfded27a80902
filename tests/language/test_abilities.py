"""Abilities, one at a time. `test_ability_order.py` tests how they combine."""

import json
from collections import Counter
from pathlib import Path
from textwrap import dedent, indent

import pytest
from helpers import legal, play, play_out, random_states, said, write, zone
from test_errors import check

import ruleset
from ruleset.play.undo import UndoRule
from ruleset.show.words import Words

both_engines = pytest.mark.parametrize("engine", ["python", "native"])

ARENA = """
ruleset: 1
name: Arena
players: 2
events: [ping, damage(target, amount), cast(card)]
components:
  enums:
    gem: [ruby, opal]
  stats: {reach: 2}
  items:
    card:
      attrs: {attack: int, price: int per gem}
      vars: {wounds: 0}
      stats:
        power: it.attack
        price: {base: it.price, range: 0..9}
      active: it in me.field
      start: box
      list:
        - {id: plain, attack: 1, price: {ruby: 2, opal: 1}, copies: 2}
        - {id: scroll}
        - {id: wolf, attack: 2, copies: 0, spares: 2}
CARDS
  zones:
    box: {of: card}
    hand: {of: card, per: player, visible: owner}
    field: {of: card, per: player}
    traps: {of: card, per: player, visible: owner}
  vars:
    n: 0
    gems: {per: [player, gem], start: 3}
phases:
  play:
    turn: may ping | hit | cast | buff always
    until: round > 3
actions:
  ping: {do: raise ping}
  hit: {pick: {unit: me.field}, do: "raise damage(unit, 3)"}
  cast:
    pick: {card: me.hand}
    pay: {me.gems: card.price}
    do: move card to me.field; raise cast(card)
  buff: {pick: {unit: me.field}, do: unit.power += 2 until my turn begins}
"""


@pytest.fixture
def arena(tmp_path):
    """Writes a game with a card for each keyword. `more` is laid over the game."""

    def write_arena(more="", **abilities):
        cards = "".join(
            f"- id: {id}\n  attack: 1\n  abilities: |\n{indent(dedent(code).strip(), '    ')}\n"
            for id, code in abilities.items()
        )
        write(tmp_path / "arena.yaml", ARENA.replace("CARDS\n", indent(cards, " " * 8)))
        return write(tmp_path / "game.yaml", dedent(more).lstrip("\n") + "\nextends: arena.yaml\n")

    return write_arena


@pytest.fixture
def start(arena):
    def start(given="", more="", engine="python", **abilities):
        return ruleset.load(arena(more, **abilities), engine=engine).start(1, given=given or None)

    return start


def test_an_event_can_be_written_in_a_list_although_yaml_cuts_it_at_the_comma(start):
    state = start("move a to P1.field", a='on damage(unit, size): say "{unit} {size}"')
    assert said(play(state, "hit a")) == ["a 3"]


@both_engines
def test_a_trigger_can_decide_while_others_wait(start, engine):
    more = "actions:\n  pick(most): {pick: {k: 1..3}, do: n = n * 10 + k}"
    cards = {"a": "on ping: choose pick(1)", "b": "on ping: choose pick(2) by after(me); n += 100"}
    state = play(start("move a to P1.field; move b to P2.field", more, engine, **cards), "ping")
    assert (state.player, legal(state)) == (0, {"pick 1", "pick 2", "pick 3"})
    assert play(state, "pick 2").player == 0
    assert (play(state, "pick 3").player, state.eval("n")) == (1, 123)


@both_engines
def test_a_replacement_can_decide(start, engine):
    more = """
    events: {"damage(target, amount)": target.wounds += amount, ping: {}, cast(card): {}}
    actions:
      block: {pick: {k: 1..2}}
    """
    shield = """
    before damage(unit, amount):
      let chosen = may block
      if chosen: amount -= chosen.k
      else: prevent
    """
    state = play(start("move [a, b] to P1.field", more, engine, a=shield, b=shield), "hit a")
    assert play(state.copy(), "block 1", "block 1").eval("a.wounds") == 1
    prevented = play(state, "skip")
    assert (prevented.player, prevented.eval("a.wounds")) == (1, 0)


def test_triggers_wait_for_the_end_of_an_action_unless_it_settles(start):
    more = 'actions:\n  ping:\n    do: raise ping; say "one"; settle; raise ping; say "two"'
    state = play(start("move a to P1.field", more, a='on ping: say "a"; settle'), "ping")
    assert said(state) == ["one", "a", "two", "a"]


def test_a_trigger_can_offer_the_action_that_settles(start):
    more = "actions:\n  ping:\n    do: let k = n; n += 1; raise ping; settle; say '{k}'"
    state = start("move a to P1.field", more, a="on ping if n < 3: choose ping")
    assert said(play(state, "ping", "ping", "ping")) == ["1", "2", "0"]


def test_a_phase_settles_after_each_line_and_takes_a_for_as_one(start):
    more = """
    abilities: 'on ping: say "pong"'
    setup: |
      raise ping
      say "line"
      repeat 2: raise ping; say "loop"
    """
    assert said(start(more=more)) == ["pong", "line", "loop", "loop", "pong", "pong"]


def test_a_value_in_an_arguments_place_must_match(start):
    more = """
    events: [ping, 'damage(a, b)', cast(card), 'gain(who, what)']
    abilities: |
      on gain(P2, ruby): say "ruby"
      on gain(p, what): say "{p} {what}"
      on cast(scroll): say "scroll"
    setup: |
      raise gain(P2, opal); raise gain(P1, ruby); raise gain(P2, ruby)
      for card in box: raise cast(card)
    """
    assert said(start(more=more)) == ["P2 opal", "P1 ruby", "ruby", "P2 ruby", "scroll"]


@pytest.mark.parametrize(("until", "turns"), [("round > 2", 4), ("turn == 3", 3)])
def test_rounds_are_events_and_durations(start, until, turns):
    more = f"""
    abilities: |
      on round begins: say "begin {{round}} {{P1.reach}}"
      on round ends: say "end {{round}} {{P1.reach}}"
    phases: {{play: {{until: {until}}}}}
    actions:
      ping: {{do: raise ping; P1.reach += 1 until round ends}}
    """
    state = play(start(more=more), *["ping"] * turns)
    assert said(state) == ["begin 1 2", "end 1 4", "begin 2 2", f"end 2 {turns}"]
    assert (state.over, state.eval("P1.reach")) == (True, 2)


def test_a_stat_can_have_keys_of_its_own(start):
    more = "components: {stats: {discount: {base: 0, per: gem}}}"
    state = start("move a to P1.field; P1.discount += 2", more, a="me.discount[opal] += 1")
    assert state.eval("[k for p in players for k in p.discount]") == [2, 3, 0, 0]


def test_a_number_that_may_be_none_can_be_given_0(start):
    assert start().eval("[(card.attack or 0) + 1 for card in box]") == [2, 2, 1]


def test_turns_and_phases_are_events(start):
    more = """
    abilities: |
      on phase begins: say "phase"
      on play ends: say "over"
      on turn(p) ends if round == 3: say "{p} ends"
      each player: on my turn begins if round == 1: say "{me} begins"
    actions:
      ping: {do: raise ping; end_turn}
    """
    state = play(start(more=more), *["ping"] * 6)
    assert said(state) == ["phase", "P1 begins", "P2 begins", "P1 ends", "P2 ends", "over"]


@pytest.mark.parametrize(
    ("statement", "told"),
    [
        ("move plain to P1.field", ["plain in P1"]),
        ("move all P2.field to P1.field", ["a out", "a in P1"]),
        ("move a to P2.field", []),
        ("move scroll to P2.field at 2", ["scroll in P2"]),
        ("swap a, scroll", ["a out", "scroll in P2"]),
        ("swap P1.field, P2.field", ["a out", "a in P1"]),
        ("rotate field by 1", ["a out", "a in P1"]),
        ("shuffle P2.field", []),
        ("create wolf in P1.field", ["wolf in P1"]),
        ("destroy a", ["a out"]),
        ("destroy [c for c in P2.field if c.price[ruby] == 0]", ["a out"]),
    ],
)
def test_every_way_of_moving_is_an_event(start, statement, told):
    more = f"""
    abilities: |
      on card enters P1.field: say "{{card}} in P1"
      on card enters P2.field: say "{{card}} in P2"
    actions:
      ping: {{do: "raise ping; {statement}"}}
    """
    state = start("move a to P2.field", more, a='on it leaves field: say "a out"')
    assert said(play(state, "ping")) == told


def test_cells_have_abilities_and_stats(start):
    more = """
    components:
      items:
        pawn: {start: road1}
      boards:
        road:
          track: 3
          of: pawn
          stats: {toll: it.position}
          abilities:
            road2: "on piece enters it: me.score -= it.toll"
            road3: "for cell in neighbors(it): cell.toll *= 5"
    actions:
      ping: {do: "raise ping; move pawn to step(pawn.cell, forward)"}
    """
    state = play(start(more=more), "ping", "ping")
    assert (state.scores, state.eval("[c.toll for c in road]")) == ([-10, 0], [1, 10, 3])
    assert "road2 takes effect" in [event.text for event in state.log(1)]


@both_engines
def test_a_table_can_be_a_stat_and_so_can_a_players_number(start, engine):
    cheap = "for card in me.hand: card.price[ruby] -= 5; card.price += 1\nme.reach *= 3"
    state = start("move plain to P1.hand; move a to P1.field", engine=engine, a=cheap)
    assert state.eval("[p.reach for p in players]") == [6, 2]
    assert play(state, "cast plain").eval("[k for k in P1.gems]") == [3, 1]


def test_a_number_that_is_none_stays_none_unless_it_is_set(start):
    state = start("move [a, scroll] to P1.field", a="for u in me.field: u.power += 1")
    assert state.eval("[a.power, scroll.power]") == [2, None]
    assert start("scroll.power = 4; scroll.power += 1").eval("scroll.power") == 5


def test_a_change_lasts_until_its_players_turn_and_tells_copies_apart(start):
    state = start("move all plain to P1.field")
    assert legal(state, "buff") == {"buff plain"}
    assert sorted(play(state, "buff plain").eval("[u.power for u in P1.field]")) == [1, 3]
    assert state.view(1)["details"]["P1.field"] == [
        {"wounds": 0, "power += until P1's turn begins": 2},
        {"wounds": 0},
    ]
    assert play(state, "skip").eval("[u.power for u in P1.field]") == [1, 1]
    assert len(legal(start("move all plain to P1.field; top(P1.field).power += 1"), "hit")) == 2


def test_reset(start):
    given = "move a to P1.field; a.power += 2; a.price += 1; a.wounds = 4; "
    values = "[a.power, a.price[ruby], a.price[opal], a.wounds]"
    for what, left in [("a.power", [1, 1, 1, 4]), ("a.price[opal]", [3, 1, 0, 4])]:
        assert start(f"{given}reset {what}", a="me.reach += 1").eval(values) == left
    assert start(f"{given}reset a", a="me.reach += 1").eval(values) == [1, 0, 0, 0]


@both_engines
def test_items_are_created_afresh_until_the_spares_run_out(start, engine):
    more = """
    actions:
      ping: {do: "raise ping; let new = create wolf in me.field; new.wounds += 1"}
      hit: {do: "raise damage(unit, 0); destroy unit"}
    """
    state = play(start(more=more, engine=engine), "ping", "ping", "hit wolf", "ping")
    assert state.eval("[w.wounds for w in P2.field if w.owner == P2]") == [1, 1]
    assert (zone(state, "P1.field"), zone(state, "spare card")) == ([], [])
    assert "wolf is destroyed" in [event.text for event in state.log(1)]
    with pytest.raises(ruleset.PlayError, match="no spare `wolf` is left to create"):
        state.play("ping")


def test_an_item_that_is_created_in_secret_stays_secret(start):
    more = "actions:\n  ping:\n    do: destroy scroll; create random([wolf, scroll]) in me.hand"
    state = play(start(more=more), "ping")
    guesses = Counter(zone(state.resample(1, seed), "P1.hand")[0] for seed in range(30))
    assert (state.view(1)["zones"]["P1.hand"], set(guesses)) == ([None], {"wolf", "scroll"})


def test_a_lasting_change_is_followed_only_on_a_known_item(start):
    more = "actions:\n  ping:\n    do: |\n      for card in me.hand: card.power += 3"
    hide = "move [a, b] to P2.hand; shuffle P2.hand; move a to P1.hand; move plain to P1.hand"
    state = play(start(hide, more, a="me.reach += 1", b="me.reach += 1"), "ping")
    powers = "[card.power for card in P1.hand]"
    assert (state.eval(powers), state.resample(1, 1).eval(powers)) == ([4, 4], [4, 4])
    state = play(
        start(f"{hide}; shuffle P1.hand", more, a="me.reach += 1", b="me.reach += 1"), "ping"
    )
    assert (state.resample(0, 1).eval(powers), state.resample(1, 1).eval(powers)) == (
        [4, 4],
        [1, 1],
    )


def test_an_ability_can_ask_whose_turn_it_is(start):
    state = start("move a to P2.field", a="if turn_player != me: it.power += 1")
    assert (state.eval("a.power"), play(state, "skip").eval("a.power")) == (2, 1)


SECRETS = {
    "asker": "on ping: may hit",
    "trap": "in traps: on ping: reveal it to players; n += 1",
    "dud": "in traps: on cast: reveal it to players",
}


@both_engines
def test_a_waiting_trigger_does_not_give_its_hidden_card_away(arena, engine):
    game = ruleset.load(arena(**SECRETS), engine=engine)
    deal = "move [trap, dud] to P2.hand; shuffle P2.hand; move asker to P1.field; "
    states = [game.start(1, given=f"{deal}move {id} to P2.traps") for id in ("trap", "dud")]
    for state in states:
        play(state, "ping")
    assert states[0].view(0) == states[1].view(0)
    assert states[0].log(0) == states[1].log(0)
    outcomes = [
        {(zone(guess, "P2.traps")[0], play(guess, "skip").eval("n")) for guess in guesses}
        for guesses in ((state.resample(0, seed) for seed in range(12)) for state in states)
    ]
    assert outcomes == [{("trap", 1), ("dud", 0)}] * 2


def test_a_move_that_a_hidden_card_could_have_met_cannot_be_taken_back(start):
    def refusal(given):
        state = start(given, trap=SECRETS["dud"].replace("cast", "ping if n > 0"))
        rule = UndoRule(Words(state.game))
        return rule.refusal([state.copy(), play(state, "ping")], 0)

    assert refusal("move trap to P1.traps") is None
    assert "hidden" in refusal("move scroll to P2.traps")


def test_a_secret_action_can_raise_an_event(start):
    more = """
    actions:
      cast: {secret: true, pay: null, do: "move card to me.traps; raise cast(card); settle"}
    """
    states = [
        start(
            "move [a, scroll] to P1.hand; shuffle P1.hand",
            more,
            a="in traps: on cast(it): it.power += 1",
        )
        for _ in range(2)
    ]
    play(states[0], "cast a"), play(states[1], "cast scroll")
    assert states[0].eval("a.power") == 2
    assert (states[0].view(1), states[0].log(1)) == (states[1].view(1), states[1].log(1))


def test_a_hidden_trigger_is_told_only_to_those_who_know_the_card(start):
    given = "move [a, scroll] to P2.traps; shuffle P2.traps"
    state = play(start(given, a="in traps: on ping: n += 1"), "ping")
    told = [[e.text for e in state.log(seat) if e.kind == "ability"] for seat in (0, 1)]
    assert told == [[], ["a takes effect"]]


@both_engines
def test_an_endless_chain_names_its_cards(start, engine):
    cards = {
        "a": "on ping: raise cast(it)",
        "b": "on cast: raise ping",
        "c": "on ping if n < 1: n = 1",
    }
    state = start("move [a, b, c] to P1.field", engine=engine, **cards)
    with pytest.raises(ruleset.PlayError, match="1,000 abilities .* the chain of `a`, `b` goes on"):
        state.play("ping")
    assert "ping" in legal(state)


@pytest.mark.parametrize(
    ("more", "ability", "words"),
    [
        ("", "on ping: raise ping; raise ping", "200 triggers are waiting.* chain of `a`"),
        ("abilities: {spin: 'whenever turn > 1: n = 1'}", "", "the chain of spin goes on"),
        ("abilities: 'whenever turn > 1: n = 1'", "", "chain of the ability on line 1 goes"),
        (
            "events: [ping: raise ping, 'damage(a, b)', cast(card)]",
            "",
            "more than 10 events happen one inside another",
        ),
    ],
)
def test_the_other_limits(start, more, ability, words):
    state = start("move a to P1.field", more, a=ability or "me.reach += 1")
    with pytest.raises(ruleset.PlayError, match=words):
        state.play("ping")


def test_the_new_words_are_still_good_names(make):
    words = "on before whenever until raise create destroy reset prevent settle each my enters ends"
    names = words.split()
    lines = [f"let {name} = 1" for name in names] + [f"{name} += {name}" for name in names]
    lines.append(f"n = {' + '.join(names)} if create in [2] else reset")
    text = (
        "define:\n  settle: n += 1\n  prevent: n += 1\nphases:\n  play: {enter: settle; prevent}\n"
    )
    state = make(text + "setup: |\n" + indent("\n".join(lines), "  ")).start(1)
    assert state.eval("n") == 2 * len(names) + 2


def test_an_attr_called_abilities_or_spares_keeps_its_meaning(make):
    attrs = "attrs: {abilities: int, spares: int}, list: [{id: x, abilities: 2, spares: 3}]"
    game = make(f"components:\n  items:\n    pawn: {{{attrs}, copies: 1}}")
    assert game.start(1).eval("[P1.x.abilities, P1.x.spares, count(P1.supply)]") == [2, 3, 1]


def test_a_sheet_has_abilities_only_if_its_kind_is_ready_for_them(arena, tmp_path, make):
    rows = 'Den,1,,1,,"on ping:\n  create Cub in me.field"\nCub,1,,0,3,\n'
    write(tmp_path / "cards.csv", "Name,Attack,Price,Copies,Spares,Abilities\n" + rows)
    game = ruleset.load(arena("components: {items: {card: {list: cards.csv}}}"))
    assert zone(play(game.start(1, given="move Den to P1.field"), "ping"), "P1.field")[0] == "Cub"
    write(tmp_path / "pawns.csv", "id,abilities\nrook,Flies over walls.\n")
    assert zone(make("components: {items: {pawn: {list: pawns.csv}}}").start(1), "P1.supply")


def test_a_game_with_no_abilities_has_nothing_for_them_in_its_state(make):
    program = make().program
    assert [program.array(name).base for name in ("waiting", "events", "culprits")] == [None] * 3


@pytest.mark.parametrize(
    ("line", "code", "words"),
    [
        ("on »pnig: n = 1", "unknown-name", "did you mean `ping`?"),
        ("on »turn: n = 1", "unknown-name", "write `turn begins`"),
        ("on »palay ends: n = 1", "unknown-name", "did you mean `play`?"),
        ("on »damage(x): n = 1", "call", "`damage(target, amount)`"),
        ("on damage(x, »me): n = 1", "type", "never match"),
        ("on damage(x, size): »size += 1", "assign", "write `before` in place of `on`"),
        ("on ping: »cast(scroll)", "call", "`cast` is an event; `raise`"),
        ("on my turn »starts: n = 1", "syntax", "write `begins` or `ends`"),
        ("on »game ends: n = 1", "unknown-name", "a last phase"),
        ("on ping: create wolf»", "syntax", "`in` and a zone"),
        ("on x enters »feild: n = 1", "unknown-name", "did you mean `field`?"),
        ("on ping if »roll(2) == 1: n = 1", "effect", "condition cannot use chance"),
        ("on ping: »end_turn", "effect", "an ability cannot end the turn"),
        ("on ping: »prevent", "effect", "under a `before`"),
        ("on ping: »raise cast", "call", "`cast(card)`"),
        ("on ping: raise cast(»3)", "type", "a card, for `card`"),
        ("on ping: »n += 1 until turn ends", "assign", "only a stat"),
        ("on ping: P1.reach += 1 until »damage(a, b)", "call", "no brackets"),
        ("on ping: P1.reach += 1 »until end of turn", "syntax", "write `until turn ends`"),
        ("on ping: create »ruby in box", "type", "the id of a card"),
        ("on ping: reset »n", "type", "an item, a cell or a stat"),
        ("on ping: destroy »P1", "type", "an item"),
        ("»when ping: n = 1", "syntax", "begins with `on`"),
        ("before »turn ends: n = 1", "type", "only an event under `events`"),
        ("»n += 1", "shape", "does not say when it runs"),
        ("»raise ping", "shape", "does not say when it runs"),
        ("P1.»raech += 1", "unknown-name", "did you mean `reach`?"),
        ("P1.reach += 1 »until turn ends", "shape", "a modifier lasts while"),
        ("»P1.reach += roll(6)", "effect", "a modifier cannot use chance"),
        ("»if can(ping): P1.reach += 1", "effect", "cannot depend on `can`"),
        ("in »hand: P1.reach += 1", "shape", "only an item's"),
        ("whenever »n: n = 0", "type", "a condition"),
    ],
)
def test_a_mistake_in_an_ability(arena, line, code, words):
    check(lambda text: ruleset.load(arena(text)), f"abilities: |\n  {line}", code, words)


@pytest.mark.parametrize(
    ("text", "code", "words"),
    [
        ("components: {stats: {a: me.»b, b: 1}}", "cycle", "only the stats above it"),
        ("components: {stats: {»gems: 1}}", "duplicate", "already a `gems`"),
        ("components: {stats: {a: »box}}", "type", "a number, a condition"),
        ("components: {stats: {a: {base: true, range: »1..2}}}", "type", "goes with a number"),
        ("components: {stats: {a: {base: 1, range: »0..n}}}", "constant", "`0..10`"),
        ("events: ['boom(»it)']", "name", "choose another name"),
        ("setup: P1.reach += 1 »until my turn ends", "no-player", "`until turn ends`"),
    ],
)
def test_a_mistake_in_a_declaration(arena, text, code, words):
    if text.startswith("events"):
        text = text.replace("']", "', ping, 'damage(a, b)', cast(c)]")
    check(lambda text: ruleset.load(arena(text)), text, code, words)


def test_a_kind_must_say_where_its_abilities_count(arena):
    more = "components: {items: {card: {active: null}}}"
    assert ruleset.load(arena(more, a="on it enters field: n = 1; it.power += 1"))
    with pytest.raises(ruleset.SpecError, match="say where a card's abilities count"):
        ruleset.load(arena(more, a="on ping: n = 1"))


DEAL = "setup: |\n  shuffle box\n  for p in players: move top(box, 3) to p.hand\n"


def findings(cli, spec, *codes):
    report = json.loads(cli("validate", spec, "--playouts", 40, "--format", "json")[1])
    found = [one for one in report["diagnostics"] if one["code"] in codes]
    lines = {one["file"]: Path(one["file"]).read_text().split("\n") for one in found}
    return sorted((one["code"], lines[one["file"]][one["line"] - 1].strip()) for one in found)


def test_validate_finds_abilities_that_never_run_or_would_leak(cli, arena):
    cards = {
        "never": "on ping if n > 5: n = 0\nif n > 5: it.power += 1",
        "nosy": "in traps: on ping: may hit",
        "tidy": "in traps: on ping: reveal it to players; may buff",
        "aura": "in hand: me.reach += 1",
        "spy": "me.reach += count(c for c in me.hand if c.attack == 1)",
        "fair": "for c in me.hand if c.attack == 1: c.power += count(me.hand)",
    }
    spec = arena(DEAL + "events: [ping, 'damage(a, b)', cast(c), idle]", **cards)
    assert findings(cli, spec, "leak") == [
        ("leak", "in hand: me.reach += 1"),
        ("leak", "in traps: on ping: may hit"),
        ("leak", cards["spy"]),
    ]
    assert "the event `idle` is never raised" in cli("validate", spec, "--playouts", 0)[1]
    never = [line for _, line in findings(cli, spec, "never-fired")]
    assert "on ping if n > 5: n = 0" in never


def test_a_modifier_is_covered_by_a_test_that_reads_its_stat(cli, arena):
    tests = "tests:\n  strong: {given: 'move [a, b] to P1.field', expect: 'a.price[ruby] == 1'}"
    game = arena(a="it.price += 1", b="if n > 0: it.price += 5").with_name("arena.yaml")
    game.write_text(game.read_text() + tests)
    out = cli("test", game)[1]
    assert ("it.price += 1" in out, "it.price += 5" in out) == (False, True)


def test_validate_finds_an_endless_chain(cli, arena):
    status, out, _ = cli("validate", arena(DEAL, a="on cast: raise cast(it)"), "--playouts", 40)
    assert (status, "error[endless]" in out, "the chain of `a`" in out) == (1, True, True)


BUSY = SECRETS | {
    "lord": "for u in me.field: u.power += 1\non turn ends if count(me.field) < 2: me.score += 1",
    "den": "on it enters field: create wolf in me.field\nbefore damage(u, k): k -= 1",
}
TRAPS = DEAL + "  for p in players: move top(p.hand) to p.traps\n"


def test_both_engines_and_the_search_play_alike(arena):
    games = [ruleset.load(arena(TRAPS, **BUSY), engine=one) for one in ("python", "native")]
    for seed in range(6):
        logs = [
            play_out(game.start(seed), "mcts:8" if seed < 2 else "random").log() for game in games
        ]
        assert logs[0] == logs[1]


def test_a_guess_looks_the_same_to_its_seat(arena):
    game = ruleset.load(arena(TRAPS, **BUSY))
    for seed in range(8):
        for state in list(random_states(game, seed))[:-1]:
            guess = state.resample(state.player, seed)
            assert (guess.view(state.player), legal(guess)) == (
                state.view(state.player),
                legal(state),
            )
            assert play_out(guess).over


def test_both_adapters(arena):
    import pyspiel
    from pettingzoo.test import api_test

    from ruleset.adapters import openspiel, pettingzoo

    game = arena(TRAPS, **BUSY)
    api_test(pettingzoo.env(game), num_cycles=40)
    pyspiel.random_sim_test(openspiel.load(game), num_sims=4, serialize=False, verbose=False)
