"""`ruleset play`"""

import json

from ruleset.cli import options, sitting
from ruleset.cli.options import EngineName
from ruleset.cli.run import result


def play(
    spec: sitting.Spec,
    saved: sitting.Saved = None,
    players: options.Players = None,
    seed: options.Seed = None,
    settings: options.Settings = None,
    bots: sitting.Seats = None,
    resume: sitting.Resume = False,
    sandbox: sitting.Sandbox = False,
    engine: options.Engine = EngineName.auto,
    save: sitting.Save = None,
    lang: sitting.Lang = None,
    as_json: options.Json = False,
) -> None:
    """Play in the terminal, against bots or with friends at one keyboard."""
    from ruleset.cli.screen import console
    from ruleset.cli.terminal import Terminal

    wishes = spec, saved, resume, players, seed, settings, bots, sandbox, engine, save, lang
    begin = sitting.resume if resume else sitting.sit_down
    match, autosave, rules, _ = begin(sitting.Wishes(*wishes))
    terminal = Terminal(match, autosave, console(stderr=as_json))
    try:
        terminal.run()
    finally:
        terminal.say_where_saved(spec if rules else None)
    if as_json:
        print(json.dumps(result(terminal.match.state)))
