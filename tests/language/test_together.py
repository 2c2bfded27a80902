"""Decisions that give nothing away, and zones that change hands."""

from collections import Counter

import pytest
from helpers import legal, play, zone
from test_errors import check

BIDDING = """
setup: |
  shuffle deck
  for p in players: move top(deck, 2) to p.hand
phases: {play: {turn: DECISION, until: true}}
actions:
  wait: null
  bid: {pick: {amount: 1..3}, do: "n = n * 10 + amount"}
  lay: {pick: {card: me.hand}, when: me.coins == 0, do: move card to pile}
"""


def bidding(make, decision, given=None):
    return make(BIDDING.replace("DECISION", decision), 3).start(1, given=given)


def test_moves_wait_and_are_then_made_in_order(make):
    state = play(bidding(make, "choose bid together"), "bid 1", "bid 2")
    assert (state.eval("n"), state.player) == (0, 2)
    assert play(state, "bid 3").eval("n") == 123
    state = bidding(make, '"choose bid by [P3, P1, P3] together"')
    assert (state.player, play(state, "bid 3", "bid 1").eval("n"), state.over) == (2, 31, True)


def test_the_others_learn_nothing_of_a_sealed_move(make):
    first = bidding(make, "may bid | lay together")
    after = [play(first.copy(), move) for move in first.moves()]
    assert len(after) == 6
    assert all(
        (s.view(1), s.log(1), s.moves()) == (after[0].view(1), after[0].log(1), after[0].moves())
        for s in after
    )
    assert [s.log(0)[-1].move for s in after] == [str(move) for move in first.moves()]


def test_a_guess_replaces_the_sealed_moves_of_the_others(make):
    def outcomes(move, seat):
        state = play(bidding(make, "choose bid together"), move, "bid 2")
        return [play(state.resample(seat, seed), "bid 3").eval("n") for seed in range(40)]

    assert outcomes("bid 1", 1) == outcomes("bid 3", 1)
    assert set(outcomes("bid 1", 1)) == {123, 223, 323}
    assert set(outcomes("bid 1", 0)) == {113, 123, 133}


def test_a_guessed_card_comes_from_the_guessed_hand(make):
    state = bidding(make, "choose lay together")
    state.play(state.moves()[0])
    for seed in range(10):
        guess = state.resample(1, seed)
        hand = zone(guess, "P1.hand")
        for _ in range(2):
            guess.play(guess.moves()[0])
        assert Counter([zone(guess, "pile")[-1], *zone(guess, "P1.hand")]) == Counter(hand)


def test_the_last_to_choose_is_not_told_a_card_that_goes_face_down(make):
    text = BIDDING.replace("DECISION", "rotate hand by 1; choose lay together")
    state = make(text.replace("to pile", "to deck"), 3).start(1)
    for _ in range(3):
        state.play(state.moves()[0])
    told = [event.move for event in state.log(2) if event.kind == "move"]
    assert told == ["lay ?", "lay ?", str(state.history[2])]


def test_who_is_asked(make):
    assert bidding(make, "eliminate P2; may lay together", "P1.coins = 1").player == 2
    state = bidding(make, "eliminate P2; may lay together always", "P1.coins = 1")
    assert (state.player, legal(state), play(state, "skip").player) == (0, {"skip"}, 2)


DEALT = "shuffle deck\nfor p in players: move top(deck, 2) to p.hand\n"


@pytest.mark.parametrize(
    ("statement", "comes_from"),
    [
        ("rotate hand by 1", [3, 0, 1, 2]),
        ("rotate hand by -1", [1, 2, 3, 0]),
        ("rotate hand by 8", [0, 1, 2, 3]),
        ("eliminate P2; rotate hand by 1", [3, 1, 0, 2]),
        ("swap P1.hand, P3.hand", [2, 1, 0, 3]),
        ("swap P1.hand, P1.hand", [0, 1, 2, 3]),
    ],
)
def test_hands_change_owners_and_each_knows_what_they_have_held(make, statement, comes_from):
    game = make("", 4)
    before, after = (game.start(2, given=DEALT + more) for more in ("", statement))
    hands = [f"P{seat + 1}.hand" for seat in range(4)]
    assert [zone(after, hand) for hand in hands] == [zone(before, hands[n]) for n in comes_from]
    for seat in range(4):
        known = [None not in after.view(seat)["zones"][hand] for hand in hands]
        assert known == [seat in (holder, comes_from[holder]) for holder in range(4)]
        assert after.resample(seat, 1).view(seat) == after.view(seat)


def test_what_is_known_of_a_shuffled_zone_goes_with_it(make):
    given = "move [clubs1, clubs2] to heap; shuffle heap; shuffle deck; swap heap, P2.hand"
    state = make().start(1, given=given + "; move top(deck, 2) to heap")
    for seed in range(10):
        assert sorted(zone(state.resample(0, seed), "P2.hand")) == ["clubs1", "clubs2"]


@pytest.mark.parametrize(
    ("first", "second", "deck", "pile"),
    [
        ("clubs2", "hearts2", ["clubs1", "hearts2", "clubs3"], ["hearts1", "clubs2"]),
        ("clubs3", "clubs1", ["clubs3", "clubs2", "clubs1"], ["hearts1", "hearts2"]),
        ("clubs1", "clubs2", ["clubs2", "clubs1", "clubs3"], ["hearts1", "hearts2"]),
        ("hearts1", "hearts1", ["clubs1", "clubs2", "clubs3"], ["hearts1", "hearts2"]),
    ],
)
def test_swapped_items_take_each_others_very_places(make, first, second, deck, pile):
    state = make().start(1, given=f"move [hearts1, hearts2] to pile; swap {first}, {second}")
    assert (zone(state, "deck")[:3], zone(state, "pile")) == (deck, pile)
    assert state.resample(0, 1).view(0) == state.view(0)


@pytest.mark.parametrize(
    ("text", "code", "words"),
    [
        ("setup: let x = choose wait »together", "effect", "no value"),
        ("setup: |\n  »together: choose wait", "syntax", "`choose bid together`"),
        ("setup: choose wait by »players", "type", "add `together`"),
        ("setup: choose wait by P1 »always", "syntax", "goes with `may`"),
        (
            "actions: {wait: {do: end_turn}}\nphases: {play: {turn: choose »wait together}}",
            "effect",
            "lose the others' moves",
        ),
        ("setup: rotate »deck by 1", "unknown-name", "each player has one"),
        ("setup: swap deck, »P1.supply", "type", "for card items"),
        ("setup: swap deck »with pile", "syntax", "`swap first, second`"),
    ],
)
def test_a_mistake(make, text, code, words):
    check(make, text, code, words)
