"""Begins a match or resumes a saved one, as `ruleset play` and `ruleset serve` both do.

A function here raises `OptionError` if the options do not fit the spec or the saved game.
"""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from interpreter.execute.runner import Engine
from ruleset.api import Game
from ruleset.bots import BotError
from ruleset.output import check_output, note
from ruleset.play import resuming
from ruleset.play.autosave import (
    Autosave,
    begin_saving,
    check_autosave_path,
    is_saved_game,
    new_path,
    on_disk,
)
from ruleset.play.loaded_game import LoadedGame
from ruleset.play.match import Match, secret_seed
from ruleset.play.recent_games import RecentGame, saved_games, to_resume
from ruleset.play.seats import DEFAULT, read_seats
from ruleset.saves import format
from ruleset.saves.paths import links_path
from ruleset.shell import command_line
from ruleset.show.words import ENGLISH, languages, words_from_option
from ruleset.spec.load import files
from ruleset.spec.load.document import Document
from ruleset.spec.text.source import Text
from ruleset.usage import OptionError

MOST_MENTIONED = 3  # unfinished games


class MatchOptions(NamedTuple):
    """What the user asked for. None stands for an option that was not given.

    `spec` names a spec or a saved game. `compile_game` takes the arguments of `Game`. The command
    passes one that explains errors as `validate` does, which this package cannot import.
    """

    spec: str
    saved: Path | None = None
    resume: bool = False
    players: int | None = None
    seed: int | None = None
    params: Mapping[str, object] = {}
    bots: str | None = None
    sandbox: bool = False
    engine: Engine = "auto"
    save: Path | None = None
    language: str | None = None
    compile_game: Callable[[Document, int | Text | None, Mapping[str, object], Engine], Game] = Game


class Session(NamedTuple):
    """A match that is on disk and ready to play. With no `spec`, it uses a saved game's rules."""

    match: Match
    autosave: Autosave
    spec: Path | None


class ResumedGame(NamedTuple):
    """A match that was read from a file. `difference` says why the two differ, if they do."""

    match: Match
    autosave: Autosave
    difference: str


def open_session(options: MatchOptions) -> Session:
    """Begins a new game, or with `resume` goes on with a saved one."""
    return _resume(options) if options.resume else _begin(options)


def _begin(options: MatchOptions) -> Session:
    save = check_autosave_path(options.save)
    if options.saved or is_saved_game(options.spec):
        raise OptionError("to go on with a saved game, add `--resume`")
    spec, players = files.locate(options.spec), options.players
    if players is None and options.bots and "," in options.bots:
        players = len(options.bots.split(","))
    count = None if players is None else Text.alone(str(players), "--players")
    game = options.compile_game(files.read(spec), count, options.params, options.engine)
    loaded = LoadedGame(words_from_option(game, options.language or ENGLISH))
    seed = secret_seed() if options.seed is None else options.seed
    match = Match.begin(loaded, _seats(game, options.bots), options.sandbox, seed)
    _mention_unfinished(saved_games(spec.stem), options.spec)
    return Session(match, begin_saving(save or new_path(spec.stem), match), spec)


def _resume(options: MatchOptions) -> Session:
    save, (path, spec) = check_autosave_path(options.save), find_saved(options)
    resumed = read_saved(path, spec, options)
    return Session(resumed.match, resume_saving(resumed, save), spec)


def find_saved(options: MatchOptions) -> tuple[Path, Path | None]:
    """Returns the saved game that `--resume` means, and the spec whose rules now apply.

    The spec is None if only a saved game was named. The rules inside that file then apply.
    """
    if options.saved is None and is_saved_game(options.spec):
        return Path(options.spec), None
    spec = files.locate(options.spec)
    if named := options.saved or check_autosave_path(options.save):
        return named, spec
    if (path := to_resume(games := saved_games(spec.stem))) is None:
        message = f"no game of {options.spec} has been saved in this folder; name its file"
        raise OptionError(message, "--resume")
    if path != games[0].path:
        note(f"nobody moved in the newer {games[0].path}, so this goes on with {path}")
    _mention_unfinished([game for game in games if game.path != path], options.spec)
    return path, spec


def read_saved(
    path: Path,
    spec: Path | None,
    options: MatchOptions,
    loaded_games: Mapping[int, LoadedGame] | None = None,
) -> ResumedGame:
    """Reads a saved game and plays its moves again, without writing anything.

    `loaded_games` has the games that are compiled already, by their number of players.
    """
    # The file's bytes are noted first. If a running server saves a move after this, the next write
    # sees that the file has changed, and does not overwrite that move.
    autosave = Autosave(path, on_disk(path) if path.is_file() else None)
    saved, source = format.read(path)
    for option, given, was in (
        ("--players", options.players, saved.players),
        ("--seed", options.seed, saved.seed),
    ):
        if given not in (None, was):
            raise OptionError("the saved game has another", option)
    loaded = (loaded_games or {}).get(saved.players) or _load_for(saved, spec, options)
    seats = _seats(loaded.game, options.bots or resuming.saved_bots(saved, source))
    sandbox = options.sandbox or bool(saved.table and saved.table.sandbox)
    match, edited = resuming.resumed(saved, source, loaded, seats, sandbox)
    if truncation := match.truncation:
        hint = "The move may be a secret; `ruleset replay --spec` on the game from before says why."
        reason = truncation.public_reason or hint
        note(f"{path}: the game goes on from before move {truncation.number}. {reason}")
    failed = saved.finding or len(saved.moves) > len(match.moves)
    if edited:
        return ResumedGame(match, autosave, "the rules have changed")
    return ResumedGame(match, autosave, "the game had met a fault" if failed else "")


def resume_saving(resumed: ResumedGame, save: Path | None) -> Autosave:
    """Saves a resumed match in its own file, or in `save` if that is another file."""
    match, autosave, difference = resumed
    if save and not (save.exists() and save.samefile(autosave.path)):
        return begin_saving(save, match)
    autosave.path = check_output(autosave.path, "--resume") or autosave.path
    if difference:
        note(f"{difference}; the game from before is kept in {autosave.keep()}")
    autosave.write(match)
    return autosave


def _load_for(saved: format.SavedGame, spec: Path | None, options: MatchOptions) -> LoadedGame:
    """Compiles a saved game's rules, keeping its params and language unless options change them."""
    document = files.read(spec) if spec else saved.document()
    params = {**{name: saved.params[name] for name in saved.set}, **options.params}
    game = options.compile_game(document, saved.players, params, options.engine)
    language = saved.table.language if saved.table else None
    language = language if language and language in languages(game) else ENGLISH
    return LoadedGame(words_from_option(game, options.language or language))


def _seats(game: Game, bots: str | None) -> list[str]:
    try:
        return read_seats(game, bots.split(",") if bots is not None else DEFAULT[: game.players])
    except BotError as error:
        raise OptionError(str(error), "--bots") from None


def _mention_unfinished(games: list[RecentGame], spec: str) -> None:
    unfinished = [game.path for game in games if game.progress == "playing"]
    for path in unfinished[:MOST_MENTIONED]:
        command, links = ("serve", " and its links") if links_path(path).exists() else ("play", "")
        again = command_line("ruleset", command, spec, path, "--resume")
        note(f"an earlier game is unfinished; `{again}` goes on with it{links}")
