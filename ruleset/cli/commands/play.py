"""`ruleset play`"""

import json

from ruleset.cli import options, session
from ruleset.cli.commands.run import result
from ruleset.cli.options import EngineName


def play(
    spec: session.Spec,
    saved: session.Saved = None,
    players: options.Players = None,
    seed: options.Seed = None,
    settings: options.Settings = None,
    bots: session.Seats = None,
    resume: session.Resume = False,
    sandbox: session.Sandbox = False,
    engine: options.Engine = EngineName.auto,
    save: session.Save = None,
    lang: session.Lang = None,
    as_json: options.Json = False,
) -> None:
    """Play in the terminal, against bots or with friends at one keyboard."""
    from ruleset.terminal.match_loop import Terminal
    from ruleset.terminal.screen import console

    match_options = spec, saved, resume, players, seed, settings, bots, sandbox, engine, save, lang
    begin = session.resume if resume else session.sit_down
    match, autosave, rules, _ = begin(session.MatchOptions(*match_options))
    terminal = Terminal(match, autosave, console(stderr=as_json))
    try:
        terminal.run()
    finally:
        terminal.say_where_saved(spec if rules else None)
    if as_json:
        print(json.dumps(result(terminal.match.state)))
