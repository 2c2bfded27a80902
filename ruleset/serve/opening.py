"""Sets up the tables of `ruleset serve`, either anew or from their saved games."""

import sys
from pathlib import Path

from ruleset.diagnostics import RulesetError
from ruleset.diagnostics.codes import Code
from ruleset.output import note
from ruleset.play import session
from ruleset.play.autosave import check_autosave_path, is_saved_game, save_new_match
from ruleset.play.match import Match, secret_seed
from ruleset.play.session import MatchOptions, ResumedGame
from ruleset.saves.paths import links_path, other_tables, table_path
from ruleset.serve.links import Address, Links, SavedLinks
from ruleset.serve.room import Room
from ruleset.spec.load.files import file_error
from ruleset.usage import blames_command_line


def new_room(options: MatchOptions, address: Address, pause: float) -> Room:
    """Opens one table, with a new game or with a saved one to look at."""
    if not options.saved and is_saved_game(options.spec):
        match = session.read_saved(Path(options.spec), None, options._replace(bots="human")).match
        room = Room(match.loaded, None, Links(None, address), pause)
        room.add(0, match, None)
        return room
    match, autosave, spec = session.open_session(options)
    room = Room(match.loaded, spec, Links(autosave.path, address), pause)
    room.add(0, match, autosave)
    return room


def resumed_room(
    options: MatchOptions,
    first: Path,
    spec: Path | None,
    old: SavedLinks | None,
    address: Address,
    pause: float,
) -> Room:
    """Reopens every table of an earlier server. `first` is the first table's saved game.

    A table that cannot be resumed stays closed, with its file untouched, and the others go on.
    """
    save = check_autosave_path(options.save) or first
    if old is None and links_path(first).exists():
        note(f"{links_path(first)} is damaged, so the links are new")
    count = max(1, len(old.tables)) if old else 1 + max(other_tables(first), default=0)
    games, errors = _read_tables(options, [table_path(first, n) for n in range(count)], spec)
    for number, error in errors.items():
        print(error, file=sys.stderr)
        note(f"table {number + 1} stays closed until its file is mended or deleted")
    match = next(iter(games.values())).match
    links = Links(save, address, old)
    links.reserve(count)
    room = Room(match.loaded, spec, links, pause)
    for number in range(count):
        path = table_path(save, number)
        if number in games:
            room.add(number, games[number].match, session.resume_saving(games[number], path))
        elif number not in errors:
            note(f"{table_path(first, number)} is gone, so table {number + 1} begins anew")
            other = Match.begin(match.loaded, match.seats, match.sandbox, secret_seed())
            room.add(number, other, save_new_match(path, other))
    return room


def _read_tables(
    options: MatchOptions, paths: list[Path], spec: Path | None
) -> tuple[dict[int, ResumedGame], dict[int, RulesetError]]:
    """Returns the games and the errors, by table. Raises the first error if no table is sound."""
    games: dict[int, ResumedGame] = {}
    errors: dict[int, RulesetError] = {}
    # These three options describe the first table only.
    for_others = options._replace(players=None, seed=None, bots=None)
    for number, path in enumerate(paths):
        loaded_games = {len(game.match.seats): game.match.loaded for game in games.values()}
        try:
            if path.exists() or len(paths) == 1:
                own = for_others if number else options
                games[number] = session.read_saved(path, spec, own, loaded_games)
        except RulesetError as error:
            if not number and blames_command_line(error):
                raise
            errors[number] = error
    if not games:
        missing = file_error(paths[0], Code.NO_SPEC, "there is no such game")
        raise next(iter(errors.values()), missing)
    return games, errors
