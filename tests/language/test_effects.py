"""Code beside items and cells, and actions that take arguments."""

import pytest
from helpers import legal, play, said, write, zone
from test_errors import check

import ruleset

CARDS = """
components:
  items:
    spell:
      attrs: {power: int, cast: effect, worth: formula, targets: formula}
      start: book
      list:
        - {id: "gain{k}", each: {k: 1..2}, power: 10 * k, cast: n += k + it.power, worth: n + k}
        - {id: dud, targets: "[c for c in field if c.row == 1]"}
        - {id: ask, cast: choose pay(2), worth: me.coins}
        - {id: again, copies: 3, cast: choose cast}
        - {id: stop, cast: end_turn}
  zones: {book: {of: spell}, spent: {of: spell}}
  boards: {field: {effects: {visit: {a1: "it.wet = true; me.coins += 1"}}}}
phases: {play: {turn: "choose cast; me.score += 1"}}
actions:
  wait: null
  cast: {pick: {spell: book}, do: "move spell to spent; run spell.cast"}
  pay(most): {pick: {amount: 1..5}, when: amount <= most, do: me.coins -= amount * most}
"""


def test_each_item_runs_its_own_effect(make):
    state = play(make(CARDS).start(1), "cast gain2", "cast dud", "cast gain1", "cast stop")
    assert (state.eval("n"), state.scores) == (22 + 11, [2, 1])


def test_items_share_code_only_if_their_names_mean_the_same(make):
    text = """
    components:
      items:
        pawn:
          attrs: {act: effect}
          copies: 1
          list:
            - {id: "one{k}", each: {k: [1]}, act: 'say "{k}"'}
            - {id: "two{k}", each: {k: [P2]}, act: 'say "{k}"'}
    setup: "for piece in P1.supply: run piece.act"
    """
    assert said(make(text).start(1)) == ["1", "P2"]


def test_a_cell_runs_its_effect(make):
    text = CARDS.replace("choose cast;", "run a1.visit; run b1.visit; choose cast;")
    assert make(text).start(1).eval("a1.wet and not b1.wet and P1.coins == 1")


def test_a_formula_is_worked_out_at_each_use(make):
    state = make(CARDS).start(1, given="n = 5; P1.coins = 9")
    assert state.eval("[s.worth for s in top(book, 4)]") == [6, 7, None, 9]
    assert state.eval("[count(s.targets) for s in top(book, 3)]") == [0, 0, 3]
    assert state.eval("[s for s in book if not s.cast]") == ["dud"]


def test_effects_nest_as_far_as_the_limit(make):
    state = play(make(CARDS).start(1), "cast again", "cast again")
    assert play(state.copy(), "cast dud").player == 1
    with pytest.raises(ruleset.PlayError, match="more than 2 effects.*limits.nesting"):
        state.play("cast gain1")
    deeper = make(CARDS + "limits: {nesting: 3}").start(1)
    assert play(deeper, "cast again", "cast again", "cast gain1").eval("n") == 11


def test_an_argument_lasts_through_guesses_and_explanations(make):
    state = play(make(CARDS).start(1), "cast ask")
    assert legal(state) == legal(state.resample(1, 1)) == {"pay 1", "pay 2"}
    assert "`amount <= most` does not hold" in state.why_illegal("pay 3")
    assert state.eval("[can(pay(k)) for k in 0..1]") == [False, True]
    assert play(state, "pay 2").eval("P1.coins") == -4


def test_a_zone_and_a_hidden_item_as_arguments(make):
    text = """
    setup: shuffle deck; move top(deck, 2) to pile
    phases: {play: {turn: "choose take(pile) | gamble(top(deck))"}}
    actions:
      wait: null
      take(source): {pick: {card: source}, do: move card to me.hand}
      gamble(card): {do: move card to me.hand}
    """
    state = make(text).start(3)
    assert len(legal(state, "take")) == len(set(zone(state, "pile")))
    for seed in range(5):
        guess = state.resample(0, seed)
        drawn = zone(guess, "deck")[:1]
        assert zone(play(guess, "gamble"), "P1.hand") == drawn


def test_arguments_leave_nothing_behind(make):
    text = "phases: {play: {turn: 'may wait(n); n = 0; choose rest'}}\n"
    game = make(text + "actions: {wait(k): {when: k > 1}, rest: {}}")
    assert len({game.start(1, given=f"n = {n}").slots.tobytes() for n in (0, 1)}) == 1


GIVEN = """
components:
  items:
    spell:
      attrs: {cast: "effect(target, cards)", cost: formula(buyer), best_of: formula(numbers)}
      start: book
      list:
        - {id: zap, cast: target.coins -= count(cards), cost: 5 - buyer.coins}
        - {id: gift, cast: "choose wait by target; move cards to target.hand", cost: 1}
        - {id: dud, best_of: "[k for k in numbers if k > n]"}
  zones: {book: {of: spell}}
  boards: {field: {effects: {"visit(gain)": {a1: me.score += gain + it.row}}}}
phases: {play: {turn: "run a1.visit(10); choose cast"}}
actions:
  cast: {pick: {spell: book}, do: "run spell.cast(after(me), top(deck, 2))"}
"""


@pytest.mark.parametrize("engine", ["python", "native"])
def test_effects_and_formulas_take_arguments(make, engine):
    state = play(make(GIVEN, engine=engine).start(1), "cast zap", "cast gift")
    assert (state.player, state.scores) == (0, [11, 11])
    assert state.eval("[s.cost(P2) for s in book]") == [7, 1, None]
    assert state.eval("dud.best_of([3, -1, 4])") == [3, 4]
    assert zone(play(state, "wait"), "P1.hand") == ["clubs1", "clubs2"]


def test_an_effect_with_arguments_in_a_spreadsheet(make, tmp_path):
    write(tmp_path / "c.csv", 'id,act\nbell,"n = k\nn += 1"\n')
    text = SHEET.replace("act: effect", "act: effect(k)").replace(".act", ".act(4)")
    assert make(text).start(1).eval("n") == 5


def test_a_variant_changes_a_cell_effect_without_naming_its_arguments(overlay, tmp_path):
    overlay(GIVEN)
    text = "extends: game.yaml\ncomponents: {boards: {field: {effects: {visit: {a1: n = gain}}}}}"
    assert ruleset.load(write(tmp_path / "variant.yaml", text)).start(1).eval("n") == 10


def test_an_effect_that_decides_can_be_run_from_several_phases(make):
    text = CARDS.replace(
        'phases: {play: {turn: "choose cast; me.score += 1"}}',
        "phases: {play: {turn: run ask.cast; n += 1, turns: once_each}, "
        "last: {turn: run ask.cast; n += 10, turns: once_each}}",
    )
    game = make(text)
    assert play(game.start(1), *["pay 1"] * 4).eval("n") == 22
    assert sum(node.label == "choose pay(2)" for node in game.program.graph) == 1


SHEET = "components: {items: {card: {attrs: {suit: null, rank: null, act: effect}, list: c.csv}}}\n"
SHEET += "setup: run top(deck).act"


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_code_in_a_spreadsheet(make, tmp_path, newline):
    text = 'id;act\nbell;"n = 2; n += 1  # rings\nif n == 3:\n  say ""{it}; loud"""\n'
    (tmp_path / "c.csv").write_bytes(text.replace("\n", newline).encode())
    assert said(make(SHEET).start(1)) == ["bell; loud"]


def test_a_mistake_in_a_cell_is_placed_exactly(make, tmp_path):
    write(tmp_path / "c.csv", 'id,act\nbell,"n = 1\nsay ""a""; n = coinz"\n')
    with pytest.raises(ruleset.SpecError) as caught:
        make(SHEET)
    assert [(d.line, d.column, d.culprit) for d in caught.value.diagnostics] == [(3, 16, "coinz")]


def pawn(attr, code):
    return (
        f"components: {{items: {{pawn: {{attrs: {{x: {attr}}}, list: [{{id: a, x: {code}}}]}}}}}}\n"
    )


@pytest.mark.parametrize(
    ("text", "code", "words"),
    [
        (pawn("effect", "n = »m"), "unknown-name", "`m` is not defined"),
        (pawn("effect", "»me.coins = 1") + "setup: run top(P1.supply).x", "no-player", "`setup`"),
        (pawn("effect", "n = 1") + "setup: »top(P1.supply).x", "effect", "put `run` before it"),
        (pawn("formula", "»n = 1"), "type", "declare this attr as an `effect`"),
        (pawn("formula", "»it.x + 1") + "setup: n = top(P1.supply).x", "cycle", "inside itself"),
        (pawn("»efect", "n"), "unknown-name", "did you mean `effect`?"),
        (pawn("effect(k)", "n = k") + "setup: run »top(P1.supply).x", "call", ".x(k)`"),
        (pawn("formula", "1") + "setup: n = »top(P1.supply).x(1)", "call", "supply).x`"),
        (
            pawn("effect(k)", "n = k") + "setup: let p = top(P1.supply); run p.x(1); run p.x(»P1)",
            "type",
            "for `k`",
        ),
        (
            pawn("effect(k)", "k.»coins = 1") + "setup: run top(P1.supply).x(1)",
            "unknown-name",
            ".x(1)` at",
        ),
        (pawn("formula(k)", "after(»k)") + "setup: n = top(P1.supply).x(1)", "type", ".x(1)` at"),
        (pawn("effect(»it)", "n = 1"), "name", "`it` is the item"),
        (pawn("effect(k)", "n = k + »j"), "unknown-name", "`j` is not defined"),
        ("setup: n = »top(deck).rank(1)", "call", "takes no brackets"),
        ("setup: run »top(deck).rank", "type", "`run card.effect`"),
        ("actions: {go(k): {}}\nsetup: choose »go by P1", "call", "`go(k)`"),
        ("actions: {go(k): {}}\nsetup: choose go(1) by P1; choose go(»P2) by P1", "type", "`k`"),
        ("actions: {go(k): {}}\nsetup: choose go(»players) by P1", "type", "one value"),
        ("actions: {go(k): {when: k > »m}}", "unknown-name", "`m` is not defined"),
        ("actions:\n  go(k, »k): {}", "duplicate", "twice"),
    ],
)
def test_a_mistake(make, text, code, words):
    check(make, text, code, words)
