import pytest
from helpers import legal, play, random_states, said


def deciders(state, most=30):
    seats = []
    while not state.over and len(seats) < most:
        seats.append(state.player)
        state.play(state.moves()[0])
    return seats


def test_the_order_of_a_phase(make):
    state = make("""
        phases:
          play:
            enter: say "enter"
            first: P2
            turn: say "{me} in round {round}, turn {turn}"
            until: round > 1
            exit: say "exit"
          last:
            turn: say "then {me} in round {round}"
            turns: once_each
    """).start(1)
    first = ["enter", "P2 in round 1, turn 1", "P1 in round 1, turn 2", "exit"]
    assert said(state) == [*first, "then P2 in round 1", "then P1 in round 1"]
    assert (state.over, state.ended_by, state.winners) == (True, "last_phase", [0, 1])


def test_next_loops_and_skips(make):
    state = make("""
        phases:
          play: {turn: null, enter: n += 1, next: play if n < 3 else last}
          skipped: {enter: n = 100}
          last: {enter: n *= 2, next: end}
          never: {enter: n = 100}
    """).start(1)
    assert state.eval("n") == 6


@pytest.mark.parametrize(
    ("code", "seats"),
    [
        ("if turn == 2: next_player = me", [0, 1, 1, 2, 3, 0]),
        ("if turn == 1: next_player = after(next_player)", [0, 2, 3, 0, 1, 2]),
        ("if turn == 2: eliminate me", [0, 1, 2, 3, 0, 2]),
        ("if turn == 1: eliminate next_player", [0, 2, 3, 0, 2, 3]),
        ("if turn == 2: eliminate P1", [0, 1, 2, 3, 1, 2]),
        ("if turn == 1:\n  eliminate P2\n  eliminate P3", [0, 3, 0, 3, 0, 3]),
        ("P3.active = turn > 3", [0, 1, 3, 0, 1, 2]),
        ("eliminate me", [0, 1, 2, 3]),
        ("eliminate me\nchoose wait", [0, 1, 2, 3]),
    ],
)
def test_turn_order(make, code, seats):
    turn = "".join(f"      {line}\n" for line in ["choose wait", *code.split("\n")])
    assert deciders(make(f"phases:\n  play:\n    turn: |\n{turn}", 4).start(1), 6) == seats


@pytest.mark.parametrize(
    ("code", "seats"),
    [
        ("if turn == 1: eliminate P1", [0, 1, 2, 1, 2]),
        ("if turn == 3: next_player = P2", [0, 1, 2, 1, 2, 0, 1, 2]),
        ("if turn == 1: next_player = me", [0, 0, 1, 2, 0, 1, 2]),
    ],
)
def test_rounds_go_on_when_the_first_player_is_out_skipped_or_repeated(make, code, seats):
    text = f"phases:\n  play:\n    until: round > 2\n    turn: |\n      choose wait\n      {code}"
    assert deciders(make(text, 3).start(1)) == seats


@pytest.mark.parametrize(
    ("order", "out", "seats"),
    [
        ("after(me, -1)", "turn == 1", [0, 4, 3, 2, 1, 4, 3, 2, 1]),
        ("after(me, -1)", "turn == 3", [0, 4, 3, 2, 1, 4, 3, 2, 1]),
        ("after(me, -1)", "turn == 5", [0, 4, 3, 2, 1, 4, 3, 2, 1]),
        ("[P3, P3, P5, P2, P4][me.seat]", "turn == 1", [0, 2, 4, 3, 1, 2, 4, 3, 1]),
        ("[P3, P3, P4, P5, P2][me.seat]", "turn == 2", [0, 2, 3, 4, 1, 2, 3, 4, 1]),
    ],
)
def test_everyone_has_a_turn_each_round_in_any_order_once_the_first_is_out(make, order, out, seats):
    turn = "\n      ".join(["choose wait", f"if {out}: eliminate P1", f"next_player = {order}"])
    text = f"players: 5\nphases:\n  play:\n    until: round > 2\n    turn: |\n      {turn}"
    for engine in ("python", "native")[: 1 + (out == "turn == 3")]:
        assert deciders(make(text, 5, engine).start(1)) == seats


def test_a_skip_past_the_first_players_empty_seat_ends_one_round(make):
    game = make(
        """
        phases:
          play:
            until: round > 3
            turn: |
              choose wait
              if turn == 1: eliminate me
              if turn == 4: next_player = after(me, 2)
    """,
        4,
    )
    assert deciders(game.start(1)) == [0, 1, 2, 3, 2, 3, 1, 2, 3]


def test_once_each_gives_nobody_a_second_turn_when_one_is_skipped(make):
    turn = '"choose wait\\nif turn == 1: next_player = P3"'
    game = make(f"phases: {{play: {{turns: once_each, turn: {turn}}}}}", 3)
    assert deciders(game.start(1)) == [0, 2]


def test_the_first_ending_names_the_end_and_no_exit_runs(make):
    state = make("""
        phases:
          play: {exit: n = 9}
        end:
          when: {late: turn > 5, early: turn > 1, also: turn > 1}
    """).start(1)
    assert (deciders(state), state.ended_by, state.eval("n")) == ([0, 1], "early", 0)


@pytest.mark.parametrize(
    ("end", "winners"),
    [
        ("{}", [1, 2]),
        ("{rank: -me.score}", [0]),
        ("{rank: [me.score, me.coins]}", [2]),
        ("{rank: [me.score, n]}", [1, 2]),
        ("{wins: me != P2}", [0, 2]),
        ("{wins: n > 0}", []),
    ],
)
def test_who_wins(make, end, winners):
    game = make(f"phases: {{play: {{turn: null}}}}\nend: {end}", 3)
    assert (
        game.start(1, given="P2.score = 2\nP3.score = 2\nP3.coins = 1\nP1.coins = 5").winners
        == winners
    )


NESTED = """
phases:
  play:
    turn: |
      let total = 0
      for card in top(deck, 2):
        let reply = may take
        if reply == take: total += reply.amount * card.rank
        while may attack: total += 100
      me.score += total
      if (may quit) == quit: n = 99
      me.coins += 1
    until: turn == 4
actions:
  take: {pick: {amount: 1..2}}
  attack:
    when: n < 2
    do: |
      n += 1
      for p in others:
        if not (may block by p): p.score -= 1
      me.coins += 10
  block: {do: me.coins += 1000}
  quit: {do: end_turn}
"""


@pytest.mark.parametrize("engine", ["python", "native"])
def test_decisions_in_loops_and_in_actions(make, engine):
    state = play(make(NESTED, 3, engine).start(1), "take 2", "attack")
    assert (state.player, legal(state)) == (1, {"block", "skip"})
    play(state, "block", "skip", "skip", "take 1", "attack", "skip", "skip", "quit")
    assert state.scores == [204, -1, -2]
    assert state.eval("[n] + [p.coins for p in players]") == [2, 20, 1000, 0]
    assert state.player == 1


def test_like_positions_have_equal_states(make):
    game = make(NESTED)
    first = play(game.start(1), "take 2", "skip", "skip", "skip", "skip")
    second = play(game.start(1), "skip", "skip", "take 1", "skip", "skip")
    assert first.slots == second.slots


def test_both_engines_agree_on_nested_decisions(make):
    games = make(NESTED, 3), make(NESTED, 3, "native")
    for seed in range(20):
        pairs = zip(*(random_states(game, seed) for game in games), strict=True)
        assert all(a.position == b.position for a, b in pairs)


def test_the_setup_can_ask(make):
    state = make("setup: |\n  for p in [P2, P1]: choose wait by p").start(1)
    assert deciders(state, 4) == [1, 0, 0, 1]


def test_the_phase_graph(make):
    graph = make("""
        phases:
          play:
            turn: |
              if n == 0: choose wait
            until: turn > 3
    """).program.graph
    edges = {
        (node.label, graph[edge.target].label, edge.guard) for node in graph for edge in node.edges
    }
    assert edges == {
        ("setup", "enter", ""),
        ("enter", "turn", ""),
        ("turn", "choose wait", "n == 0"),
        ("turn", "after", "not (n == 0)"),
        ("choose wait", "after", ""),
        ("after", "exit", "turn > 3"),
        ("after", "turn", ""),
        ("exit", "scoring", ""),
        ("scoring", "end", ""),
    }
