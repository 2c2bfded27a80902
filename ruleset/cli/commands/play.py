"""`ruleset play`"""

import json

from ruleset.cli import match_options, options
from ruleset.cli.game_result import result
from ruleset.cli.options import EngineName


def play(
    spec: match_options.Spec,
    saved: match_options.Saved = None,
    players: options.Players = None,
    seed: options.Seed = None,
    settings: options.Settings = None,
    bots: match_options.Seats = None,
    resume: match_options.Resume = False,
    sandbox: match_options.Sandbox = False,
    engine: options.Engine = EngineName.auto,
    save: match_options.Save = None,
    lang: match_options.Lang = None,
    as_json: options.Json = False,
) -> None:
    """Play in the terminal, against bots or with friends at one keyboard."""
    from ruleset.play.session import MatchOptions
    from ruleset.terminal.match_loop import play_in_terminal

    wanted = MatchOptions(
        spec=spec,
        saved=saved,
        resume=resume,
        players=players,
        seed=seed,
        params=options.read_settings(settings),
        bots=bots,
        sandbox=sandbox,
        engine=engine.value,
        save=save,
        language=lang,
        compile_game=options.compile_game,
    )
    state = play_in_terminal(wanted, to_stderr=as_json)
    if as_json:
        print(json.dumps(result(state)))
