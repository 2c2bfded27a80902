"""What `play` and `serve` share: their options, and beginning or resuming a match."""

import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple

import typer

from ruleset.cli import options
from ruleset.cli.options import EngineName
from ruleset.diagnostics import printable
from ruleset.shell import command_line

if TYPE_CHECKING:
    from ruleset.api import Game
    from ruleset.play.autosave import Autosave
    from ruleset.play.latest import Found
    from ruleset.play.loaded_game import Choices, LoadedGame
    from ruleset.play.match import Match

MOST_MENTIONED = 3  # unfinished games

Spec = Annotated[
    str, typer.Argument(metavar="SPEC", help="A YAML file, a bundled game's name, or a saved game.")
]
Saved = Annotated[
    Path | None,
    typer.Argument(metavar="SAVED", help="The game for `--resume`.", show_default=False),
]
Seats = Annotated[
    str | None,
    typer.Option(
        "--bots",
        metavar="LIST",
        help=f"`human`, {options.BOTS} The default is a person as P1, and `mcts` for the rest.",
    ),
]
Save = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Save here after each move, not in .ruleset/games."),
]
Resume = Annotated[
    bool, typer.Option("--resume", help="Go on with SAVED, or else the spec's latest game.")
]
Lang = Annotated[
    str | None,
    typer.Option(metavar="CODE", help=f"{options.LANGUAGES} A resumed game keeps its own."),
]
Sandbox = Annotated[
    bool, typer.Option("--sandbox", help="Allow undo across draws, rolls and reveals.")
]


class MatchOptions(NamedTuple):
    spec: str
    saved: Path | None
    resume: bool
    players: int | None
    seed: int | None
    settings: list[str] | None
    bots: str | None
    sandbox: bool
    engine: EngineName
    save: Path | None
    language: str | None


class Sitting(NamedTuple):
    """With no `spec`, the rules are those in a saved game."""

    match: "Match"
    autosave: "Autosave"
    spec: Path | None
    choices: "Choices"


class TakenUp(NamedTuple):
    """`change` says why the match is not all that the file has, if it is not."""

    match: "Match"
    autosave: "Autosave"
    change: str


def is_saved_game(path: str | Path) -> bool:
    from ruleset.saves.format import FORMAT
    from ruleset.saves.keeping import links_path

    if not os.path.isfile(path):
        return False
    if links_path(Path(path)).exists():
        return True  # however much of it has been lost
    with open(path, "rb") as file:
        return f'"{FORMAT}"'.encode() in file.read(200).replace(b"\0", b"")


def check_save(path: Path | None) -> Path | None:
    path = options.check_save(path)
    if path and path.is_file() and path.stat().st_size and not is_saved_game(path):
        message = f"{path} is there already, and is not a saved game"
        raise typer.BadParameter(printable(message), param_hint="--save")
    return path


def begin_saving(path: Path, match: "Match") -> "Autosave":
    from ruleset.play.autosave import Autosave, on_disk
    from ruleset.saves.keeping import links_path, set_aside

    if kept := set_aside(path):
        served = links_path(kept).exists()
        again = command_line("ruleset", "serve" if served else "play", kept, "--resume")
        note(f"the game that was in {path} is kept in {kept}, and `{again}` goes on with it")
    autosave = Autosave(path, on_disk(path))
    autosave.write(match)
    return autosave


def go_on_saving(taken: TakenUp, save: Path | None) -> "Autosave":
    """In the game's own file, unless `save` is another."""
    match, autosave, change = taken
    if save and not (save.exists() and save.samefile(autosave.path)):
        return begin_saving(save, match)
    autosave.path = options.check_output(autosave.path, "--resume") or autosave.path
    if change:
        note(f"{change}; the game from before is kept in {autosave.keep()}")
    autosave.write(match)
    return autosave


def sit_down(match_options: MatchOptions) -> Sitting:
    """Begins a game. It is on disk when this returns."""
    from ruleset.play.autosave import new_path
    from ruleset.play.latest import saved_games
    from ruleset.play.match import Match, secret_seed
    from ruleset.spec.load import files

    save = check_save(match_options.save)
    if match_options.saved or is_saved_game(match_options.spec):
        raise typer.BadParameter("to go on with a saved game, add `--resume`")
    spec, players = files.locate(match_options.spec), match_options.players
    if players is None and "," in (match_options.bots or ""):
        players = len((match_options.bots or "").split(","))
    game = options.load_game(
        match_options.spec, players, match_options.settings, match_options.engine
    )
    loaded = _edition(game, match_options.language or "en")
    seed = secret_seed() if match_options.seed is None else match_options.seed
    match = Match.begin(
        loaded, _seats(loaded.game, match_options.bots), match_options.sandbox, seed
    )
    _mention_unfinished(saved_games(spec.stem), match_options.spec)
    autosave = begin_saving(save or new_path(spec.stem), match)
    return Sitting(match, autosave, spec, choices_of(loaded, match_options))


def find_saved(match_options: MatchOptions) -> tuple[Path, Path | None]:
    """The game that `--resume` means, and the spec to go on by, unless that is the one in it."""
    from ruleset.play.latest import saved_games, to_resume
    from ruleset.spec.load import files

    if match_options.saved is None and is_saved_game(match_options.spec):
        return Path(match_options.spec), None
    spec = files.locate(match_options.spec)
    if named := match_options.saved or check_save(match_options.save):
        return named, spec
    if (path := to_resume(games := saved_games(spec.stem))) is None:
        message = f"no game of {match_options.spec} has been saved in this folder; name its file"
        raise typer.BadParameter(printable(message), param_hint="--resume")
    if path != games[0].path:
        note(f"nobody moved in the newer {games[0].path}, so this goes on with {path}")
    _mention_unfinished([game for game in games if game.path != path], match_options.spec)
    return path, spec


def resume(match_options: MatchOptions) -> Sitting:
    """Goes on with one saved game."""
    save, (path, spec) = check_save(match_options.save), find_saved(match_options)
    taken = take_up(path, spec, match_options)
    choices = choices_of(taken.match.loaded, match_options)
    return Sitting(taken.match, go_on_saving(taken, save), spec, choices)


def _mention_unfinished(games: "list[Found]", spec: str) -> None:
    from ruleset.saves.keeping import links_path

    unfinished = [game.path for game in games if game.progress == "playing"]
    for path in unfinished[:MOST_MENTIONED]:
        command, links = ("serve", " and its links") if links_path(path).exists() else ("play", "")
        again = command_line("ruleset", command, spec, path, "--resume")
        note(f"an earlier game is unfinished; `{again}` goes on with it{links}")


def take_up(
    path: Path,
    spec: Path | None,
    match_options: MatchOptions,
    ready: "Mapping[int, LoadedGame] | None" = None,
) -> TakenUp:
    """`ready` are editions, by players. It writes nothing."""
    from ruleset.play.autosave import Autosave, on_disk
    from ruleset.play.resuming import resumed, saved_bots
    from ruleset.saves import format
    from ruleset.show.words import languages
    from ruleset.spec.load import files

    # First, so that a move which a running server saves from now on is not written over.
    autosave = Autosave(path, on_disk(path) if path.is_file() else None)
    saved, source = format.read(path)
    for option, given, was in (
        ("--players", match_options.players, saved.players),
        ("--seed", match_options.seed, saved.seed),
    ):
        if given not in (None, was):
            raise typer.BadParameter("the saved game has another", param_hint=option)
    if (loaded := (ready or {}).get(saved.players)) is None:
        document = files.read(spec) if spec else saved.document()
        params: dict[str, object] = {name: saved.params[name] for name in saved.set}
        params |= options.read_settings(match_options.settings)
        game = options.compile_game(document, saved.players, params, match_options.engine)
        language = saved.table and saved.table.language
        language = language if language and language in languages(game) else "en"
        loaded = _edition(game, match_options.language or language)
    seats = _seats(loaded.game, match_options.bots or saved_bots(saved, source))
    sandbox = match_options.sandbox or bool(saved.table and saved.table.sandbox)
    match, edited = resumed(saved, source, loaded, seats, sandbox)
    if cut := match.cut:
        hint = "The move may be a secret; `ruleset replay --spec` on the game from before says why."
        note(f"{path}: the game goes on from before move {cut.number}. {cut.public_reason or hint}")
    failed = saved.finding or len(saved.moves) > len(match.moves)
    change = "the rules have changed" if edited else "the game had met a fault" if failed else ""
    return TakenUp(match, autosave, change)


def _edition(game: "Game", language: str) -> "LoadedGame":
    from ruleset.play.loaded_game import LoadedGame

    return LoadedGame(options.load_words(game, language))


def choices_of(loaded: "LoadedGame", match_options: MatchOptions) -> "Choices":
    from ruleset.play.loaded_game import Choices

    return Choices(
        loaded.game.compiled.given_params, match_options.engine.value, loaded.words.language
    )


def _seats(game: "Game", bots: str | None) -> list[str]:
    from ruleset.bots import BotError
    from ruleset.play.seats import DEFAULT, read_seats

    try:
        return read_seats(game, bots.split(",") if bots is not None else DEFAULT[: game.players])
    except BotError as error:
        raise typer.BadParameter(str(error), param_hint="--bots") from None


def note(message: str) -> None:
    print(printable(f"note: {message}"), file=sys.stderr, flush=True)
