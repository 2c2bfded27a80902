"""OpenSpiel's hand-written C++ games, and the quickest ways to drive them."""

import random
from typing import Any

import pyspiel

GAMES = {
    "tic-tac-toe": "tic_tac_toe",
    "connect-four": "connect_four",
    "breakthrough": "breakthrough(rows=8,columns=8)",
    "othello": "othello",
    "hex": "hex(board_size=11)",
    "kalah": "mancala",
    "pig": "pig(winscore=100)",
    "goofspiel": "turn_based_simultaneous_game(game=goofspiel(num_cards=13))",
    "hearts": "hearts(pass_cards=false)",
    "chess": "chess",
    "kuhn-poker": "kuhn_poker",
    "leduc-poker": "leduc_poker",
    "hanabi": "hanabi(players=2)",
    "go": "go(board_size=9,komi=7.5)",
    "havannah": "havannah(board_size=8)",
    "gin-rummy": "gin_rummy",
    "dots-and-boxes": "dots_and_boxes(num_rows=3,num_cols=3)",
}
UNTUNED = {"checkers": "checkers"} | {name: GAMES[name] for name in ("go", "gin-rummy", "havannah")}
SLOW = ("chess", "checkers", "go", "gin-rummy", "havannah")
CHANCE, OVER = int(pyspiel.PlayerId.CHANCE), int(pyspiel.PlayerId.TERMINAL)


def searcher(game: Any, simulations: int, rollouts: int = 1, seed: int = 0) -> Any:
    """Plain UCT with OpenSpiel's usual constant, and no solver."""
    evaluator = pyspiel.RandomRolloutEvaluator(rollouts, seed)
    return pyspiel.MCTSBot(game, evaluator, 2.0, simulations, 1000, False, seed, False)


class Peer:
    """One of OpenSpiel's games. Each public method does some work, and returns how many units."""

    def __init__(self, name: str) -> None:
        self.game = pyspiel.load_game((GAMES | UNTUNED)[name])
        self.opening = self.game.new_initial_state()
        if name == "hearts":
            self.opening.apply_action(0)  # it draws the way to pass even when there is no passing
        self.rng = random.Random(0)
        self._rollouts = 20 if name in SLOW else 500
        # OpenSpiel's search refuses a game that gives rewards along the way.
        is_refused = self.game.get_type().reward_model == pyspiel.GameType.RewardModel.REWARDS
        self._roller = None if is_refused else searcher(self.game, 1, self._rollouts)
        self._bots = [pyspiel.make_uniform_random_bot(n, n) for n in range(self.game.num_players())]

    def playouts(self) -> int:
        """Runs rollouts in C++, from after any deal, by a search of one simulation or by bots."""
        state = self.opening.clone()
        while state.is_chance_node():
            self._draw(state)
        if self._roller:
            self._roller.mcts_search(state)
        for seed in () if self._roller else range(self._rollouts):
            pyspiel.evaluate_bots(state.clone(), self._bots, seed)
        return self._rollouts

    def simulations(self, count: int) -> int:
        return int(searcher(self.game, count).mcts_search(self.opening).explore_count)

    def moves_from_python(self) -> int:
        """Plays one game. Its chance nodes are timed, but not counted as moves."""
        state, fraction, moves = self.opening.clone(), self.rng.random, 0
        while (player := state.current_player()) != OVER:
            if player == CHANCE:
                self._draw(state)
            else:
                legal = state.legal_actions()
                state.apply_action(legal[int(fraction() * len(legal))])
                moves += 1
        return moves

    def _draw(self, state: Any) -> None:
        """Resolves a chance node. In these games, all its outcomes are equally likely."""
        outcomes = state.legal_actions()
        state.apply_action(outcomes[int(self.rng.random() * len(outcomes))])
