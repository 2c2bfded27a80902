"""`ruleset run`"""

import json

from ruleset.cli import options
from ruleset.cli.game_result import result
from ruleset.cli.options import EngineName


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
    from ruleset.bots.lineup import bots_from_option
    from ruleset.bots.one_game import play_one_game
    from ruleset.show.words import words_from_option

    if save:
        from ruleset.saves.paths import check_save_path

        save = check_save_path(save)
    game = options.load_game(spec, players, settings, engine)
    words = words_from_option(game, lang)
    played = play_one_game(bots_from_option(game, bots), seed, watch=not as_json)
    if save:
        from ruleset.saves.backups import save_run
        from ruleset.saves.format import record

        save_run(record(game, played.seed, played.moves), save)
    if played.state and not as_json:
        from ruleset.terminal.story import Story

        story = Story(played.state, words)
        story.tell(options.read_settings(settings))
        if not played.error:
            story.result()
    if played.error:
        raise played.error
    if played.state and as_json:
        print(json.dumps(result(played.state)))
