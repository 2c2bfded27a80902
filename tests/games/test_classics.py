"""The classics against an outside truth: OpenSpiel 2.0.2, and the published counts for chess."""

import json
import random
import re
from collections import Counter
from itertools import combinations

import pyspiel
import pytest
from classics import PEERS, heart
from helpers import ROOT, game, legal
from sweeps import size

import ruleset


def play_beside(name, loaded, seed, theirs=None, given=None, policy=None):
    """Plays one random game in both engines, and gives our last state."""
    peer, rng, ours = PEERS[name], random.Random(seed), loaded.start(seed, given=given)
    theirs = theirs or pyspiel.load_game(peer.game(loaded)).new_initial_state()
    while True:
        while theirs.is_chance_node():
            theirs.apply_action(peer.chance(ours, theirs))
        assert ours.over == theirs.is_terminal(), (seed, str(theirs))
        if ours.over:
            returns = [theirs.returns()[peer.seat(seat)] for seat in range(loaded.players)]
            assert peer.result(ours) == pytest.approx(returns), (seed, str(theirs))
            return ours
        assert ours.player == peer.seat(theirs.current_player())
        moves = {peer.move(theirs, action): [action] for action in theirs.legal_actions()}
        if ours.moves()[0].action == "pass" and name == "hearts":
            # It passes one card at a time.
            by_suit = sorted(theirs.legal_actions(), key=lambda card: (card % 4, card))
            gifts = combinations(by_suit, 3)
            moves = {"pass " + "+".join(map(heart, cards)): cards for cards in gifts}
        assert legal(ours) == set(moves), (seed, str(theirs))
        move = rng.choice(sorted(policy(theirs, moves, seed) if policy else moves))
        ours.play(move)
        for action in moves[move]:
            theirs.apply_action(action)


@pytest.mark.parametrize(
    ("name", "params", "games"),
    [
        ("tic-tac-toe", {}, 500),
        ("connect-four", {}, 300),
        ("connect-four", {"rows": 4, "columns": 5}, 300),
        ("connect-four", {"rows": 9, "columns": 3}, 100),
        ("breakthrough", {}, 100),
        ("breakthrough", {"size": 6}, 100),
        ("breakthrough", {"size": 5}, 200),
        ("breakthrough", {"size": 3}, 200),
        ("othello", {}, 150),
        ("hex", {}, 50),
        ("hex", {"size": 5}, 300),
        ("hex", {"size": 2}, 30),
        ("kalah", {}, 500),
        ("pig", {}, 50),
        ("pig", {"target": 20, "players": 3}, 200),
        ("pig", {"target": 500, "players": 4}, 5),
        ("kuhn-poker", {}, 300),
        ("leduc-poker", {}, 1500),
        ("goofspiel", {}, 200),
        ("goofspiel", {"cards": 4}, 200),
        ("goofspiel", {"cards": 6, "players": 3}, 100),
        ("hearts", {"passing": False}, 400),
        ("hearts", {"passing": True}, 100),
        ("go", {}, 30),
        ("go", {"size": 3, "komi": 0}, 300),
        ("go", {"size": 5, "komi": 2}, 100),
        ("havannah", {}, 25),
        ("havannah", {"size": 4}, 300),
        ("havannah", {"size": 3}, 100),
        ("dots-and-boxes", {}, 100),
        ("dots-and-boxes", {"rows": 2, "columns": 4}, 100),
        ("gin-rummy", {}, 5),
        *(("hanabi", {"players": players}, 100) for players in range(2, 6)),
    ],
)
def test_move_for_move(name, params, games):
    params = dict(params)
    loaded = ruleset.load(name, params.pop("players", None), params)
    for seed in range(size(games // 5, games)):
        play_beside(name, loaded, seed)


def keen_to_knock(theirs, moves, seed):
    """Discards so as to leave the least deadwood. In every third game, it waits for the wall."""
    hand, rules = (
        theirs.hands()[theirs.current_player()],
        pyspiel.gin_rummy.GinRummyUtils(13, 4, 10),
    )
    if "last_knock" in moves or "knock" in moves and seed % 3:
        return [move for move in moves if move.endswith("knock")]
    discards = {move: action for move, (action,) in moves.items() if move.startswith("discard")}
    left = {m: rules.min_deadwood([c for c in hand if c != card]) for m, card in discards.items()}
    best = [move for move in left if left[move] == min(left.values())]
    return best or (["draw", "draw", *moves] if "draw" in moves else moves)


def test_gin_rummy_move_for_move_to_the_showdown():
    """Random players hardly ever knock."""
    loaded, seeds = game("gin-rummy", 2, "native"), range(size(30, 600))
    ends = [play_beside("gin-rummy", loaded, seed, policy=keen_to_knock) for seed in seeds]
    actions = {move.action for state in ends for move in state.history}
    assert actions >= {"knock", "last_knock", "meld", "lay_off"}


def test_chess_move_for_move():
    ends = [play_beside("chess", game("chess", 2, "native"), seed) for seed in range(100)]
    actions = {move.action for state in ends for move in state.history}
    assert actions == {"move", "promote", "castle", "en_passant"}
    assert len({state.ended_by for state in ends}) == 5


def arranged(fen):
    """Statements that set a position up."""
    rows, player, castling = fen.split()[:3]
    kinds = dict(zip("kqrbnp", ["king", "queen", "rook", "bishop", "knight", "pawn"], strict=True))
    lines = ["for piece in pieces: move piece to piece.owner.box"]
    for row, text in zip(range(8, 0, -1), rows.split("/"), strict=True):
        cells = "".join("." * int(char) if char.isdigit() else char for char in text)
        for column, char in zip("abcdefgh", cells, strict=True):
            if char != ".":
                lines.append(f"put(P{1 + char.islower()}, {kinds[char.lower()]}, {column}{row})")
    for char in "KQkq":
        side, allowed = kinds[char.lower()] + "side", str(char in castling).lower()
        lines.append(f"P{1 + char.islower()}.may_castle[{side}] = {allowed}")
    return "\n".join([*lines, f"next_player = P{1 + (player == 'b')}"])


@pytest.mark.parametrize(
    ("fen", "ending"),
    [
        # Castling of every kind, pins and en passant are a move or two away.
        ("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1", "checkmate"),
        ("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1", "dead_position"),
        # The kings are penned in, so positions come back, with and without a double step.
        ("k7/p1p1p2p/P1P1P3/8/8/p1p1p3/P1P1P2P/K7 w - - 0 1", "repetition"),
    ],
)
def test_chess_from_tricky_positions(fen, ending):
    loaded, peer = game("chess", 2, "native"), pyspiel.load_game("chess")
    starts = (peer.new_initial_state(fen) for _ in range(25))
    ends = [play_beside("chess", loaded, n, one, arranged(fen)) for n, one in enumerate(starts)]
    assert Counter(state.ended_by for state in ends)[ending]


PERFT = {
    "tic-tac-toe": [9, 72, 504, 3024, 15120, 54720, 148176, 200448, 127872],
    "connect-four": [7, 49, 343, 2401, 16807, 117649, 823536, 5673234],
    "breakthrough": [22, 484, 11132, 256036, 6182818],
    "othello": [4, 12, 56, 244, 1396, 8200, 55092, 390216, 3005288],
    "hex --set size=5": [25, 600, 13800, 303600, 6375600],
    "hex": [121, 14520, 1727880],
    "kalah": [6, 35, 185, 942, 4690, 23233, 114430, 563055, 2763490],
    "chess": [20, 400, 8902, 197281, 4865609],
}


@pytest.mark.parametrize("spec", PERFT)
def test_perft(cli, spec):
    name, *options = spec.split()
    counts = size([count for count in PERFT[spec] if count < 10_000], PERFT[spec])
    status, out, _ = cli("perft", name, len(counts), *options, "--json")
    assert (status, json.loads(out)["counts"]) == (0, counts)


@pytest.mark.parametrize("name", sorted(PEERS.keys() - {"chess", "hanabi"}))
def test_a_classic_is_short(name):
    text = (ROOT / f"specs/classics/{name}.yaml").read_text("utf-8")
    rules = re.split(r"(?m)^(?:look|words|text|tests):", text)[0]
    assert len(rules.splitlines()) <= (25 if name == "tic-tac-toe" else 80)


def test_a_game_that_was_written_from_the_docs_alone(cli):
    spec = ROOT / "tests/games/checkers.yaml"
    assert cli("validate", "--strict", spec)[0] == cli("test", spec)[0] == 0
    # The known counts for English draughts. A chain of jumps first comes at depth 7.
    counts = [int(line.split()[-1]) for line in cli("perft", spec, 5)[1].splitlines()]
    assert counts == [7, 49, 302, 1469, 7361]
