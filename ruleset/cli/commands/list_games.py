"""`ruleset list`"""

import json

from ruleset.cli import options


def list_games(as_json: options.Json = False) -> None:
    """The games that come with Ruleset."""
    from ruleset.spec.load import files
    from ruleset.terminal.screen import console, print_table, text

    games = []
    for name, path in files.bundled().items():
        spec = files.read(path).spec
        about = {"name": name, "title": spec.name, "players": spec.players, "doc": spec.doc or ""}
        games.append({**about, "file": str(path)})
    if as_json:
        print(json.dumps({"games": games}))
        return
    rows = [[text(game[key]) for key in ("name", "players", "title", "doc")] for game in games]
    print_table(console(), ["Name", "Players", "Title", "About"], rows)
