"""What a seat knows, is told, and guesses."""

import pytest
from helpers import legal, play, said, zone

import ruleset

DEAL = "shuffle deck\nfor p in players: move top(deck, 2) to p.hand\n"


def seen(state, seat, name):
    return state.view(seat)["zones"][name]


def guesses(state, seat, name, count=60):
    return [zone(state.resample(seat, seed), name) for seed in range(count)]


def test_a_card_stays_known_through_open_moves(make):
    state = make().start(1, given=f"move clubs1 to pile\n{DEAL}move clubs1 to P2.hand")
    assert seen(state, 0, "P2.hand") == ["clubs1", None, None]
    assert all(hand[0] == "clubs1" for hand in guesses(state, 0, "P2.hand"))


def test_a_shuffle_forgets_the_order_but_not_the_contents(make):
    given = "move top(deck, 3) to pile\nshuffle deck\nmove all pile to P2.hand\nshuffle P2.hand"
    state = make().start(1, given=given)
    assert seen(state, 0, "P2.hand") == [None] * 3
    hands = guesses(state, 0, "P2.hand")
    assert {frozenset(hand) for hand in hands} == {frozenset(["clubs1", "clubs2", "clubs3"])}
    assert len(set(map(tuple, hands))) == 6


def test_an_unseen_discard_may_have_been_the_known_card(make):
    given = f"move clubs1 to pile\n{DEAL}move clubs1 to P2.hand\nmove random(P2.hand) to deck"
    state = make().start(1, given=given)
    assert seen(state, 0, "P2.hand") == [None, None]
    assert {"clubs1" in hand for hand in guesses(state, 0, "P2.hand")} == {True, False}


def test_a_passed_hand_is_remembered(make):
    state = make(players=3).start(1, given=f"{DEAL}move all P1.hand to P2.hand")
    assert seen(state, 0, "P2.hand") == [*zone(state, "P2.hand")[:2], None, None]
    assert seen(state, 2, "P2.hand") == [None] * 4


def test_only_the_top_of_a_heap_shows(make):
    state = make().start(1, given="shuffle deck\nmove top(deck, 3) to heap")
    assert seen(state, 0, "heap") == [zone(state, "heap")[0], None, None]


def test_reveal_tells_one_seat(make):
    state = make(players=3).start(
        1, given=f'{DEAL}reveal P2.hand to P1\nsay "it is {{top(P2.hand)}}"'
    )
    hand = zone(state, "P2.hand")
    assert (seen(state, 0, "P2.hand"), seen(state, 2, "P2.hand")) == (hand, [None, None])
    assert said(state, 0) == said(state, 1) == [f"it is {hand[0]}"]
    assert said(state, 2) == ["it is a hidden card"]


PLAYS = """
phases: {play: {turn: choose bury | show | steal}}
actions:
  bury: {pick: {card: me.hand}, say: "{me} buries {card}", do: move card to deck}
  show: {pick: {card: me.hand}, do: move card to pile}
  steal: {pick: {card: after(me).hand}, do: move card to me.hand}
"""


def moves_heard(state, seat):
    return [(event.move, event.text) for event in state.log(seat) if event.kind == "move"]


def test_a_pick_is_logged_only_to_those_who_see_it(make):
    state = make(PLAYS, 3).start(1, given=DEAL)
    (buried, stolen), (shown, _) = zone(state, "P1.hand"), zone(state, "P2.hand")
    play(state, f"bury {buried}", f"show {shown}", "steal P1.hand#1")
    assert moves_heard(state, 0)[0] == (f"bury {buried}", f"P1 buries {buried}")
    assert [move for move, _ in moves_heard(state, 1)] == ["bury ?", f"show {shown}", "steal ?"]
    assert moves_heard(state, 1)[0][1] == "P1 buries a hidden card"
    assert moves_heard(state, 2)[2][0] == f"steal {stolen}"


def test_nothing_a_seat_gets_depends_on_cards_it_cannot_see(make):
    game, outputs = make(PLAYS), []
    for first, second in (("spades1", "spades2"), ("hearts3", "spades1")):
        given = "move clubs1 to P1.hand\nshuffle deck\n"
        given += f"move {first} to P2.hand\nmove {second} to P2.hand"
        state = play(game.start(1, given=given), "show clubs1", f"bury {second}")
        reasons = [state.why_illegal(f"steal {card}") for card in ("spades1", "hearts3")]
        guess = state.resample(0, 1).snapshot()
        outputs.append((state.view(0), state.log(0), state.moves(), reasons, guess))
    assert outputs[0] == outputs[1]


SEALED = """
components:
  vars:
    bid: {per: player, start: 0, range: 0..3, visible: owner}
    trump: {start: clubs, visible: none}
phases: {play: {turn: choose seal}}
actions:
  seal: {pick: {amount: 0..3}, secret: true, say: "{me} bids {amount}", do: me.bid = amount}
"""


def test_a_secret_action_and_hidden_vars(make):
    game = make(SEALED)
    low, high = (play(game.start(1), f"seal {amount}") for amount in (1, 3))
    assert (low.view(1), low.log(1), legal(low)) == (high.view(1), high.log(1), legal(high))
    assert (moves_heard(high, 0), moves_heard(high, 1)) == (
        [("seal 3", "P1 bids 3")],
        [("seal ?", "P1 chooses seal ?")],
    )
    assert [high.view(seat)["vars"]["P1.bid"] for seat in (0, 1)] == [3, None]
    samples = [high.resample(1, seed) for seed in range(60)]
    assert {s.eval("P1.bid") for s in samples} == {0, 1, 2, 3}
    assert {s.eval("P2.bid") for s in samples} == {0}
    assert {s.eval("trump") for s in samples} == {"clubs", "hearts", "spades"}


def test_guesses_obey_holds(make):
    text = "components: {zones: {hand: {holds: it.suit != hearts or me.coins == 0}}}"
    given = "shuffle deck\nmove clubs1 to P2.hand\nmove joker to P2.hand\n"
    for coins, possible in ((0, True), (1, False)):
        state = make(text).start(1, given=f"{given}P2.coins = {coins}")
        assert any("hearts" in str(hand) for hand in guesses(state, 0, "P2.hand")) == possible


def test_a_false_holds_is_reported_at_its_line(make):
    state = make("components: {zones: {hand: {holds: it.rank == 7}}}").start(1, given=DEAL)
    with pytest.raises(ruleset.PlayError, match=r"game.yaml:1:36: error\[holds\]"):
        state.resample(0, 1)


def test_an_item_kept_across_a_decision_follows_the_guess(make):
    game = make("""
        phases:
          play:
            turn: |
              let card = top(deck)
              choose wait
              n = 1 if card == top(deck) else 0
    """)
    state = game.start(1, given="shuffle deck")
    assert all(play(state.resample(0, seed), "wait").eval("n") == 1 for seed in range(20))


DICE = """
components:
  items:
    die: {per: player, copies: 2, start: cup, vars: {face: {start: 1, range: 1..6}, age: 0}}
  zones:
    cup: {of: die, per: player, visible: owner}
"""


@pytest.mark.parametrize("engine", ["python", "native"])
def test_item_vars_that_change_out_of_sight_are_neither_shown_nor_guessed(make, engine):
    game, outputs = make(DICE, engine=engine), []
    for face, change in ((2, "top(P2.cup).age = 5"), (6, "bottom(P2.cup).age = 9")):
        state = game.start(1, given=f"for d in P2.cup: d.face = {face}\n{change}")
        samples = [state.resample(0, seed) for seed in range(60)]
        outputs.append((state.view(0), [sample.snapshot() for sample in samples]))
    assert outputs[0] == outputs[1]
    assert {sample.eval("top(P2.cup).face") for sample in samples} == {1, 2, 3, 4, 5, 6}
    assert state.resample(1, 1).eval("[d.face for d in P2.cup]") == [6, 6]


def test_a_secret_change_of_owner_is_not_guessed(make):
    given = f"{DEAL}{{}}(P2.hand).owner = P2"
    first, second = (make().start(1, given=given.format(end)) for end in ("top", "bottom"))
    assert first.resample(0, 1).snapshot() == second.resample(0, 1).snapshot()


def test_a_secret_pick_cannot_be_kept_past_another_decision(make):
    def load(*lines):
        turn = "".join(f"      {line}\n" for line in ("let mine = choose seal", *lines))
        seal = "actions: {seal: {pick: {amount: 0..3}, secret: true}}"
        return make(f"phases:\n  play:\n    turn: |\n{turn}{seal}")

    assert play(load("n = mine.amount", "choose wait").start(1), "seal 2").eval("n") == 2
    with pytest.raises(ruleset.SpecError, match=r"game.yaml:4:7: error\[secret\]"):
        load("choose wait", "n = mine.amount")
