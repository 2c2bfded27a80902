"""`ruleset run`"""

import json
from typing import TYPE_CHECKING

from ruleset.cli import options
from ruleset.cli.options import EngineName
from ruleset.diagnostics import PlayError

if TYPE_CHECKING:
    from ruleset.api import State


def run(
    spec: options.Spec,
    players: options.Players = None,
    seed: options.Seed = None,
    settings: options.Settings = None,
    bots: options.Bots = "random",
    engine: options.Engine = EngineName.auto,
    as_json: options.Json = False,
) -> None:
    """Bots play one game, told move by move."""
    from ruleset.bots import play_out

    game = options.load_game(spec, players, settings, engine)
    options.check_bots(bots, game.players)
    state = game.start(seed, watch=not as_json)
    if as_json:
        play_out(state)
        print(json.dumps(_result(state)))
        return
    from ruleset.cli.story import Story

    story, changed = Story(state), options.read_settings(settings)
    try:
        play_out(state)
    except PlayError:
        story.tell(changed)
        raise
    story.tell(changed)
    story.result()


def _result(state: "State") -> dict[str, object]:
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
