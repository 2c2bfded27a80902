import pytest
from matches import begin, loaded, played

from ruleset.play.match import Refused

ACTIONS = """
    components:
      vars: {mine: {start: 2, range: 1..3, visible: none}}
    setup: |
      shuffle deck
      for p in players: move top(deck) to p.hand
    phases: {play: {turn: choose wait | act}}
    actions:
      act: {do: '%s'}
"""


@pytest.mark.parametrize(
    ("code", "why"),
    [
        ("move top(deck) to me.hand", "drawn or revealed"),
        ("move all me.hand to pile", "drawn or revealed"),
        ("reveal P2.hand to me", "drawn or revealed"),
        ("reveal top(deck) to P2", "drawn or revealed"),
        ("if mine == 1: n += 1", "drawn or revealed"),
        ("for card in P2.hand: n += 1 if card == joker else 0", "drawn or revealed"),
        ("n = roll(6)", "a roll or a shuffle"),
        ("shuffle deck", "a roll or a shuffle"),
    ],
)
def test_undo_is_refused_across_what_teaches(make, code, why):
    game = make(ACTIONS % code)
    for moves in (["act"], ["wait", "act"]):
        with pytest.raises(Refused, match=why):
            played(begin(game, ["human", "random"]), *moves).undone(0)
        assert played(begin(game, ["human", "random"], sandbox=True), *moves).undone(0).moves == []


@pytest.mark.parametrize(
    ("turn", "act"),
    [
        ("choose act(deck)", "act(zone): {do: n = top(zone).rank}"),
        ("choose act(mine)", "act(number): {do: n = number}"),
        ("choose act", "act: {pick: {card: P2.hand}, do: n = card.rank}"),
        ("choose act", "act: {do: 'let c = top(pile); c = top(deck); n = c.rank'}"),
        ("choose act", "act: {do: may answer by P2}"),
    ],
)
def test_or_across_a_secret_that_is_reached_by_another_name(make, turn, act):
    spec = ACTIONS.replace("choose wait | act", turn).replace("act: {do: '%s'}", act)
    spec = spec.replace("shuffle deck", "move top(deck) to pile")
    spec += "      answer: {when: top(me.hand).rank == 99}\n" * ("answer" in act)
    match = begin(make(spec), ["human", "random"])
    with pytest.raises(Refused, match="drawn or revealed"):
        match.played(match.state.moves()[0]).undone(0)


@pytest.mark.parametrize("code", ["n += count(deck)", "move top(me.supply) to a1", "mine = 3"])
def test_a_quiet_move_is_taken_back_with_the_bots_moves(make, code):
    first = played(begin(make(ACTIONS % code), ["human", "random"]), "wait", "wait")
    undone = played(first, "act", "act").undone(0)
    assert (undone.state.snapshot(), undone.revision) == (first.state.snapshot(), 5)


def test_another_persons_move_stands():
    match = played(begin(loaded("tic-tac-toe")), "mark a1", "mark b1")
    with pytest.raises(Refused, match="Another person"):
        match.undone(0)
    assert match.undone(1).undone(0).moves == []
    with pytest.raises(Refused, match="no move"):
        match.undone(1).undone(1)


def test_a_finished_game_stands():
    match = played(
        begin(loaded("tic-tac-toe")), *(f"mark {c}" for c in ["a1", "b1", "a2", "b2", "a3"])
    )
    with pytest.raises(Refused, match="is over"):
        match.undone(0)


def test_a_sealed_move_can_be_taken_back_until_another_chooses():
    match = played(begin(loaded("goofspiel"), ["human", "random", "random"]), "bid card1")
    assert match.undone(0).moves == []
    with pytest.raises(Refused, match="drawn or revealed"):
        played(match, "bid card2").undone(0)
