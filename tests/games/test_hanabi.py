"""Hanabi's long games against OpenSpiel, and the guesses that a player makes from the hints."""

import random
import re
from collections import Counter
from itertools import product

import pyspiel
import pytest
from classics import COLOURS, PEERS
from helpers import ROOT, game, legal, play
from scipy.stats import chisquare
from sweeps import size

from ruleset.bots import Bots


def careful_move(state, rng):
    """Looks at the hand, and seldom misplays. Random play burns the fuses within a few turns."""
    zones, hand = state.snapshot()["zones"], f"P{state.player + 1}.hand"
    places = {f"{hand}#{n}": card for n, card in enumerate(zones[hand], 1)}
    needed = {at: int(c[-1]) - len(zones[f"firework[{c[:-1]}]"]) for at, c in places.items()}
    good = [f"play {at}" for at in places if needed[at] == 1]
    spare = [f"discard {at}" for at in places if needed[at] < 1]
    moves = sorted(legal(state))
    hints = [move for move in moves if move.startswith("tell")]
    safe = [move for move in spare if move in moves] or hints or moves
    return rng.choice(moves if rng.random() < 0.04 else good or safe)


def told(state, seat, hand):
    """What the seat's view says of each card of a hand, as its possible colours and ranks."""
    view = state.view(seat)
    return [
        (
            {colour[0].upper() for colour in clue.get("colour", COLOURS)},
            {str(rank) for rank in clue.get("rank", range(1, 6))},
        )
        for clue in view["clues"].get(hand, [{}] * len(view["zones"][hand]))
    ]


@pytest.mark.parametrize("players", [2, 3, 4, 5])
def test_long_games_and_each_players_clues_agree_with_openspiel(players):
    peer, loaded, endings = PEERS["hanabi"], game("hanabi", players), set()
    for seed in range(size(8, 100)):
        rng, ours = random.Random(seed), loaded.start(seed)
        theirs = pyspiel.load_game(peer.game(loaded)).new_initial_state()
        while True:
            while theirs.is_chance_node():
                theirs.apply_action(peer.chance(ours, theirs))
            assert ours.over == theirs.is_terminal()
            if ours.over:
                break
            moves = {peer.move(theirs, action): action for action in theirs.legal_actions()}
            assert (ours.player, legal(ours)) == (theirs.current_player(), set(moves))
            cards = re.findall(r"\|\| ..\|([A-Z]+)(\d+)", str(theirs))
            hands = [f"P{seat + 1}.hand" for seat in range(players)]
            known = [card for hand in hands for card in told(ours, ours.player, hand)]
            assert known == [(set(colours), set(ranks)) for colours, ranks in cards]
            ours.play(move := careful_move(ours, rng))
            theirs.apply_action(moves[move])
        assert ours.scores == theirs.returns()
        endings.add(ours.ended_by)
    assert {"perfect", "out_of_cards"} <= endings


def says(card, move):
    word = move.split()[-1]
    return word in (card[:-1], card[-1])


@pytest.mark.parametrize(("players", "engine"), [(2, "python"), (3, "native"), (5, "python")])
def test_no_guess_contradicts_a_hint(players, engine):
    """The hints are followed here from the moves alone, and not from the engine's record."""
    checked = Counter()
    for seed in range(size(2, 20)):
        rng, state = random.Random(seed), game("hanabi", players, engine).start(seed)
        hints = {hand: [[] for _ in cards] for hand, cards in state.snapshot()["zones"].items()}
        while not state.over:
            seat, move = state.player, careful_move(state, rng)
            hand = f"P{seat + 1}.hand"
            guess = state.resample(seat, rng.randrange(10**6))
            assert guess.view(seat) == state.view(seat)
            for card, heard in zip(guess.snapshot()["zones"][hand], hints[hand], strict=True):
                assert all(says(card, hint) == answer for hint, answer in heard)
                checked.update(answer for _, answer in heard)
            state.play(move)
            zones = state.snapshot()["zones"]
            if move.startswith("tell"):
                friend = f"{move.split()[1]}.hand"
                for card, heard in zip(zones[friend], hints[friend], strict=True):
                    heard.append((move, says(card, move)))
            else:
                del hints[hand][int(move[-1]) - 1]
                hints[hand] += [[]] * (len(zones[hand]) - len(hints[hand]))
    assert checked[True] > 20 and checked[False] > 50


def dealt(seed, engine, given=""):
    """P1 holds red1, red5 and blue5, and has seen neither them nor the deck since a shuffle."""
    lines = [
        "move P1.hand + P2.hand to deck",
        "move [green1, green2, green3] to P2.hand",
        given,
        "shuffle deck",
        "move [red1, red5, blue5] to P1.hand",
    ]
    return game("hanabi", 2, engine, hand_size=3).start(seed, given="\n".join(lines))


@pytest.mark.parametrize("left", [44, 4])
def test_guesses_are_uniform_over_the_hands_that_fit_the_hints(left):
    """The hints overlap, so dealing one place after another would favour some hands."""
    few = "[red1, red1, red2, red5, yellow5, blue2, blue5]"
    thinned = f"move all deck to discards; move {few} to deck"
    state = dealt(1, "native", thinned if left == 4 else "")
    hints = ["tell_colour P1 red"] if left == 4 else ["tell_colour P1 red", "tell_rank P1 5"]
    for hint in hints:
        play(state, "tell_rank P2 1", hint)
    zones = state.snapshot()["zones"]
    unseen, real = zones["P1.hand"] + zones["deck"], zones["P1.hand"]
    fitting = [
        [n for n, card in enumerate(unseen) if all(says(card, h) == says(own, h) for h in hints)]
        for own in real
    ]
    hands = (hand for hand in product(*fitting) if len(set(hand)) == 3)
    ways = Counter(tuple(unseen[n] for n in hand) for hand in hands)
    tries = 4000
    guesses = Counter(
        tuple(state.resample(0, seed).snapshot()["zones"]["P1.hand"]) for seed in range(tries)
    )
    assert guesses.keys() == ways.keys() and len(ways) > 10
    expected = [tries * count / ways.total() for count in ways.values()]
    assert chisquare([guesses[hand] for hand in ways], expected).pvalue > 0.001


def test_a_search_plays_a_card_that_the_hints_have_shown_to_be_safe():
    for seed in range(3):
        state = dealt(seed, "python", "fuses = 1")
        play(state, "tell_rank P2 2", "tell_rank P1 1")
        assert str(Bots(state.game, "greedy").choose(state)) == "play P1.hand#1"


def test_the_rules_are_short():
    lines = (ROOT / "specs/classics/hanabi.yaml").read_text("utf-8").splitlines()
    rules = [line for line in lines[: lines.index("look:")] if not line.strip().startswith("doc:")]
    assert len(rules) <= 70
