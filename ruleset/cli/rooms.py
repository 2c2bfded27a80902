"""Sets up the tables of `ruleset serve`, either anew or from their saved games."""

import sys
from pathlib import Path

from ruleset.cli import USAGE_ERROR, exit_status, session
from ruleset.diagnostics import RulesetError
from ruleset.diagnostics.codes import Code
from ruleset.play.autosave import save_new_match
from ruleset.play.loaded_game import Choices
from ruleset.play.match import Match, secret_seed
from ruleset.saves.keeping import links_path, other_tables, table_path
from ruleset.serve.links import Address, Links, SavedLinks
from ruleset.serve.room import Room
from ruleset.spec.load.files import file_error


def begin(match_options: session.MatchOptions, address: Address, pause: float) -> Room:
    """Opens one table, with a new game or with a saved one to look at."""
    if not match_options.saved and session.is_saved_game(match_options.spec):
        match = session.take_up(
            Path(match_options.spec), None, match_options._replace(bots="human")
        ).match
        room = Room(match.loaded, None, Choices(), Links(None, address), pause)
        room.add(0, match, None)
        return room
    match, autosave, spec, choices = session.sit_down(match_options)
    room = Room(match.loaded, spec, choices, Links(autosave.path, address), pause)
    room.add(0, match, autosave)
    return room


def resume(
    match_options: session.MatchOptions,
    first: Path,
    spec: Path | None,
    old: SavedLinks | None,
    address: Address,
    pause: float,
) -> Room:
    """A table that cannot be resumed stays closed, with its file as it is, and the rest go on."""
    save = session.check_save(match_options.save) or first
    if old is None and links_path(first).exists():
        session.note(f"{links_path(first)} is damaged, so the links are new")
    count = max(1, len(old.tables)) if old else 1 + max(other_tables(first), default=0)
    taken, errors = _take_up_tables(
        match_options, [table_path(first, n) for n in range(count)], spec
    )
    for number, error in errors.items():
        print(error, file=sys.stderr)
        session.note(f"table {number + 1} stays closed until its file is mended or deleted")
    match = next(iter(taken.values())).match
    links = Links(save, address, old)
    links.reserve(count)
    room = Room(match.loaded, spec, session.choices_of(match.loaded, match_options), links, pause)
    for number in range(count):
        path = table_path(save, number)
        if number in taken:
            room.add(number, taken[number].match, session.go_on_saving(taken[number], path))
        elif number not in errors:
            session.note(f"{table_path(first, number)} is gone, so table {number + 1} begins anew")
            other = Match.begin(match.loaded, match.seats, match.sandbox, secret_seed())
            room.add(number, other, save_new_match(path, other))
    return room


def _take_up_tables(
    match_options: session.MatchOptions, paths: list[Path], spec: Path | None
) -> tuple[dict[int, session.TakenUp], dict[int, RulesetError]]:
    """Gives the tables and the errors, by number. Raises the first error if no table is sound."""
    taken: dict[int, session.TakenUp] = {}
    errors: dict[int, RulesetError] = {}
    for number, path in enumerate(paths):
        loaded_games = {len(table.match.seats): table.match.loaded for table in taken.values()}
        try:
            if path.exists() or len(paths) == 1:
                own = (
                    match_options._replace(players=None, seed=None, bots=None)
                    if number
                    else match_options
                )
                taken[number] = session.take_up(path, spec, own, loaded_games)
        except RulesetError as error:
            if not number and exit_status(error) == USAGE_ERROR:
                raise
            errors[number] = error
    if not taken:
        raise next(
            iter(errors.values()), file_error(paths[0], Code.NO_SPEC, "there is no such game")
        )
    return taken, errors
