"""`ruleset run`"""

import json
import sys
from typing import TYPE_CHECKING

from ruleset.cli import options
from ruleset.cli.options import EngineName
from ruleset.diagnostics import PlayError, printable

if TYPE_CHECKING:
    from ruleset.api import State


def run(
    spec: options.Spec,
    players: options.Players = None,
    seed: options.Seed = None,
    settings: options.Settings = None,
    bots: options.Bots = "mcts",
    engine: options.Engine = EngineName.auto,
    save: options.Save = None,
    lang: options.Lang = "en",
    as_json: options.Json = False,
) -> None:
    """Bots play one game, told move by move."""
    from ruleset.bots import BotError
    from ruleset.engine.seeds import fresh_seed

    save = options.check_save(save)
    game = options.load_game(spec, players, settings, engine)
    words = options.load_words(game, lang)
    lineup = options.load_bots(game, bots)
    lineup.prepare_for_one_game()
    seed, state = fresh_seed() if seed is None else seed, None
    fault: PlayError | BotError | None = None
    try:
        lineup.play_out(state := game.start(seed, watch=not as_json))
    except (PlayError, BotError) as error:
        fault = error
    if save:
        from ruleset.saves.format import record, write
        from ruleset.saves.keeping import is_from_run, set_aside

        played = state.history if state else ()
        saved = record(game, seed, fault.moves if isinstance(fault, PlayError) else played)
        if not is_from_run(save) and (kept := set_aside(save)):
            print(printable(f"note: what was in {save} is kept in {kept}"), file=sys.stderr)
        write(saved, save)
    if state and not as_json:
        from ruleset.terminal.story import Story

        story = Story(state, words)
        story.tell(options.read_settings(settings))
        if not fault:
            story.result()
    if fault:
        raise fault
    if state and as_json:
        print(json.dumps(result(state)))


def result(state: "State") -> dict[str, object]:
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
