"""Defines that use themselves, and effects that lead back to themselves."""

import math
import random
import sys

import pytest
from helpers import legal, play, said, zone
from test_errors import check

import ruleset

both_engines = pytest.mark.parametrize("engine", ["python", "native"])

VALUES = """
define:
  factorial(k): 1 if k <= 1 else k * factorial(k - 1)
  is_even(k): true if k == 0 else is_odd(k - 1)
  is_odd(k): false if k == 0 else is_even(k - 1)
  ordered(xs): |
    let pivot = first(xs)
    let low = [x for x in xs if x < pivot]
    let high = [x for x in xs if x > pivot]
    xs if count(xs) < 2 else ordered(low) + [x for x in xs if x == pivot] + ordered(high)
  edge(cell, way): cell if step(cell, way) == none else edge(step(cell, way), way)
"""


@both_engines
def test_values(make, engine):
    text = VALUES + "setup: n = factorial(7); say '{ordered([3, 1, 2, n, 1])} {edge(a1, north)}'"
    state = make(text.replace("setup: ", "setup: |\n  "), engine=engine).start(1)
    assert said(state) == ["1, 1, 2, 3, 5040 a3"]
    assert state.eval("[factorial(k) for k in 0..12]") == list(map(math.factorial, range(13)))
    assert state.eval("[is_even(k) for k in 0..5]") == [True, False] * 3
    numbers = random.Random(1).choices(range(40), k=30)
    assert state.eval(f"ordered({numbers})") == sorted(numbers)


@pytest.mark.parametrize(
    ("base", "value"), [("[clubs]", ["clubs"]), ("P2", 1), ("phase", "play"), ("a1", "a1")]
)
def test_a_ring_of_defines_can_give_any_type(make, base, value):
    ring = "".join(f"  f{n}(k): '{base} if k == 0 else f{(n + 1) % 6}(k - 1)'\n" for n in range(6))
    assert make(f"define:\n{ring}").start(1).eval("f0(20)") == value


def test_a_define_with_no_base_case_of_its_own(make):
    text = """
    define:
      way(cell): "[cell] + [c for next in ray(cell, east) if next.column == cell.column + 1
        for c in way(next)]"
    """
    assert make(text).start(1).eval("way(a2)") == ["a2", "b2", "c2"]


def test_a_recursive_result_can_be_the_first_argument_of_an_action(make):
    text = """
    actions: {give(p): {when: p.score == 0}}
    define:
      f(k): P1 if k == 0 else (P2 if can(give(f(k - 1)), P1) else P1)
    """
    assert make(text).start(1).eval("f(3) == P2")


def test_an_effect_can_be_what_ends_a_recursion(make):
    text = """
    components:
      items: {pawn: {attrs: {act: effect}, list: [{id: p, act: "n += 1\\nif n > 2: end_turn"}]}}
    define: {again: run top(me.supply).act; again}
    phases: {play: {turn: choose wait; again}}
    """
    assert play(make(text).start(1), "wait").eval("n") == 3


@both_engines
def test_a_flood_fill(make, engine):
    text = """
    define:
      flood(cell): |
        if not cell.wet and cell.column != 3:
          cell.wet = true; n += 1
          for near in neighbors(cell): flood(near)
    setup: flood(a1)
    """
    assert make(text, engine=engine, size=5).start(1).eval("n") == 10


TREE = """
define:
  explore(level, trail): |
    let here = trail + [level]
    for turn_number in 1..2:
      let way = choose descend(level) | stay | quit
      if way == descend: explore(level + 1, here + [way.amount])
      say "{level} {turn_number}: {here}"
phases: {play: {turn: "explore(0, [9]); say 'done'"}}
actions:
  wait: null
  stay: {}
  quit: {do: end_turn}
  descend(level): {pick: {amount: 1..2}, when: level < 4}
"""


def explore(level, trail, lines):
    """The same rules as `TREE`, as a generator that is sent each move."""
    here = [*trail, level]
    for number in (1, 2):
        way, *amount = (yield level).split()
        if way == "quit":
            return True
        if amount and (yield from explore(level + 1, [*here, int(amount[0])], lines)):
            return True
        lines.append(f"{level} {number}: {', '.join(map(str, here))}")
    return False


def turns(lines):
    while True:
        if not (yield from explore(0, [9], lines)):
            lines.append("done")


@both_engines
def test_each_call_that_decides_keeps_its_own_names(make, engine):
    state, lines, rng = make(TREE, engine=engine).start(1), [], random.Random(1)
    model, levels = turns(lines), set()
    level = next(model)
    for number in range(300):
        descents = {"descend 1", "descend 2"} if level < 4 else set()
        assert legal(state) == legal(state.resample(0, number)) == {"stay", "quit", *descents}
        move = "quit" if number % 37 == 36 else rng.choice(["stay", *sorted(descents)])
        state.play(move)
        level = model.send(move)
        levels.add(level)
        if level == 4:
            assert "`level < 4` does not hold" in state.why_illegal("descend 1")
    assert said(state) == lines
    assert levels == {0, 1, 2, 3, 4} and "done" in lines


def test_frames_leave_nothing_behind(make):
    game = make(TREE)
    ways = ("descend 1", "descend 2", "quit"), ("descend 2", "stay", "quit")
    assert len({play(game.start(1), *way).slots.tobytes() for way in ways}) == 1


@both_engines
def test_a_guess_changes_the_hidden_items_that_each_call_holds(make, engine):
    text = """
    setup: shuffle deck
    define:
      dig(level): |
        let card = deck[level]
        let pair = [card, deck[level + 4]]
        if level < 2: dig(level + 1)
        else: choose wait
        move card to bottom of pile
        move pair[1] to bottom of heap
    phases: {play: {turn: "dig(0); choose wait"}}
    """
    state, tops = make(text, engine=engine).start(1), set()
    for seed in range(6):
        guess = state.resample(0, seed)
        deck = zone(guess, "deck")
        play(guess, "wait")
        assert (zone(guess, "pile"), zone(guess, "heap")) == (deck[2::-1], deck[6:3:-1])
        tops.add(tuple(deck))
    assert len(tops) > 1


def test_a_guess_redraws_the_sealed_moves_of_an_outer_call(make):
    text = """
    components:
      items: {pawn: {attrs: {act: effect}, list: [{id: bell, act: "choose bid together"}]}}
    phases: {play: {turn: run top(P1.supply).act}}
    actions:
      wait: null
      bid:
        pick: {amount: 1..9}
        do: |
          me.coins = me.coins * 10 + amount
          if me == P1 and n == 0: n = 1; run top(P1.supply).act
    """
    state = play(make(text).start(1), "bid 1", "bid 2")
    # P2's outer bid is still sealed, while the inner round is being asked.
    ends = {play(state.resample(0, s), "bid 3", "bid 4").eval("P2.coins") for s in range(30)}
    assert len(ends) > 3 and all(41 <= coins <= 49 for coins in ends)
    assert play(state.resample(1, 1), "bid 3", "bid 4").eval("P2.coins") == 42


@both_engines
def test_the_depth_is_bounded(make, engine):
    text = "define:\n  down(k): 0 if k == 0 else 1 + down(k - 1)\nsetup: n = down(size * 100)\n"
    limit = sys.getrecursionlimit()
    assert make(text, engine=engine, size=1).start(1).eval("n") == 100
    with pytest.raises(ruleset.PlayError, match="more than 100 recursive.*limits.depth") as caught:
        make(text, engine=engine, size=2).start(1)
    assert caught.value.diagnostic.culprit == "down(k - 1)"
    deep = make(text + "limits: {depth: 1000}", engine=engine, size=9).start(1)
    assert deep.eval("down(1000) + n") == 1900
    assert sys.getrecursionlimit() == limit


def test_endless_work_is_blamed_on_the_loop_that_calls(make):
    text = """
    define:
      count_down(k): |
        repeat 50: n = k
        if k > 0: count_down(k - 1)
    setup: |
      while n >= 0: count_down(3)
    limits: {steps: 5000}
    """
    with pytest.raises(ruleset.PlayError) as caught:
        make(text).start(1)
    assert (caught.value.diagnostic.code, caught.value.diagnostic.culprit) == ("endless", "n >= 0")


def test_a_loop_that_ended_the_turn_is_not_blamed_for_later_work(make):
    text = """
    define:
      fib(k): k if k < 2 else fib(k - 1) + fib(k - 2)
      leave: |
        while n == 0:
          n = 1 + fib(3); end_turn
    phases: {play: {turn: leave; n = fib(40); choose wait}}
    limits: {steps: 5000}
    """
    with pytest.raises(ruleset.PlayError) as caught:
        make(text).start(1)
    assert caught.value.diagnostic.culprit == "fib"


def test_a_recursion_that_branches_runs_out_of_steps(make):
    text = "define:\n  f(k): 0 if k == 0 else f(k - 1) + f(max(0, k - 2))\nsetup: n = f(60)\n"
    with pytest.raises(ruleset.PlayError, match="limits.steps"):
        make(text + "limits: {steps: 5000}").start(1)


@both_engines
def test_a_move_that_is_tried_inside_itself_is_taken_back_at_each_level(make, engine):
    text = """
    components:
      items:
        pawn: {attrs: {act: effect}, list: [{id: p, act: "if n < 3 and can(grow): me.coins += n"}]}
    phases: {play: {turn: choose grow | wait}}
    actions: {grow: {do: "n += 1; run top(me.supply).act", ensure: n < 9}}
    limits: {nesting: 3}
    """
    state = play(make(text, engine=engine).start(1), "grow")
    assert state.eval("[n, P1.coins]") == [1, 1]


@pytest.mark.parametrize(
    ("text", "code", "words"),
    [
        (
            "define:\n  f(k): |\n    »if k < 1: 0\n    else: f(k - 1)\nsetup: n = f(3)",
            "type",
            "else b`",
        ),
        ("define:\n  f(k): |\n    if k < 1: »return 0\nsetup: n = f(3)", "syntax", "its last line"),
        ("phases: {play: {turn: »end turn}}", "syntax", "write `end_turn`"),
        ("define:\n  f(k): 1 + »f(k - 1)\nsetup: n = f(3)", "cycle", "never ends"),
        (
            "define:\n  f(k): 0 if k < 1 else g(k - 1) + »nope\n  g(k): 0 if k < 1 else h(k)\n"
            "  h(k): f(k - 1)\nsetup: n = f(3)",
            "unknown-name",
            "`nope`",
        ),
        ("define:\n  f(k): 0 if k < 1 else f(k - 1) + »P1\nsetup: n = f(3)", "type", "a player"),
        (
            "define:\n  »f(k): 0 if k < 1 else f(k - 1)\nsetup: n = f(3)\nlimits: {depth: 1001}",
            "limit",
            "`limits.depth` can be 1,000 at most",
        ),
        (
            "define:\n  f(g): 0 if n > 1 else f(»[[n]])\nsetup: n = f([[1]])",
            "call",
            "collection of collections",
        ),
        (
            "define:\n  f(k): k > 2 or (may wait by P1) and »f(k + 1)\nsetup: let x = f(1)",
            "effect",
            "both decide and give a value",
        ),
    ],
)
def test_a_mistake(make, text, code, words):
    check(make, text, code, words)
