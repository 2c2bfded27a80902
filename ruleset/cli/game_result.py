"""Describes one game for the `--json` of `run`, `play` and `replay`."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ruleset.api import State


def result(state: "State") -> dict[str, object]:
    """Returns the game's moves and outcome. docs/commands.md describes the keys."""
    return {
        "seed": state.seed,
        "players": state.game.players,
        "params": state.game.params,
        "moves": [str(move) for move in state.history],
        "scores": state.scores,
        "winners": state.winners,
        "ended_by": state.ended_by,
        "ranks": state.ranks,
    }
