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
    from ruleset.play.edition import Choices, Edition
    from ruleset.play.latest import Found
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


class Wishes(NamedTuple):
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


def sit_down(wishes: Wishes) -> Sitting:
    """Begins a game. It is on disk when this returns."""
    from ruleset.play.autosave import new_path
    from ruleset.play.latest import saved_games
    from ruleset.play.match import Match, secret_seed
    from ruleset.spec import files

    save = check_save(wishes.save)
    if wishes.saved or is_saved_game(wishes.spec):
        raise typer.BadParameter("to go on with a saved game, add `--resume`")
    spec, players = files.locate(wishes.spec), wishes.players
    if players is None and "," in (wishes.bots or ""):
        players = len((wishes.bots or "").split(","))
    game = options.load_game(wishes.spec, players, wishes.settings, wishes.engine)
    edition = _edition(game, wishes.language or "en")
    seed = secret_seed() if wishes.seed is None else wishes.seed
    match = Match.begin(edition, _seats(edition.game, wishes.bots), wishes.sandbox, seed)
    _mention_unfinished(saved_games(spec.stem), wishes.spec)
    autosave = begin_saving(save or new_path(spec.stem), match)
    return Sitting(match, autosave, spec, choices_of(edition, wishes))


def find_saved(wishes: Wishes) -> tuple[Path, Path | None]:
    """The game that `--resume` means, and the spec to go on by, unless that is the one in it."""
    from ruleset.play.latest import saved_games, to_resume
    from ruleset.spec import files

    if wishes.saved is None and is_saved_game(wishes.spec):
        return Path(wishes.spec), None
    spec = files.locate(wishes.spec)
    if named := wishes.saved or check_save(wishes.save):
        return named, spec
    if (path := to_resume(games := saved_games(spec.stem))) is None:
        message = f"no game of {wishes.spec} has been saved in this folder; name its file"
        raise typer.BadParameter(printable(message), param_hint="--resume")
    if path != games[0].path:
        note(f"nobody moved in the newer {games[0].path}, so this goes on with {path}")
    _mention_unfinished([game for game in games if game.path != path], wishes.spec)
    return path, spec


def resume(wishes: Wishes) -> Sitting:
    """Goes on with one saved game."""
    save, (path, spec) = check_save(wishes.save), find_saved(wishes)
    taken = take_up(path, spec, wishes)
    choices = choices_of(taken.match.edition, wishes)
    return Sitting(taken.match, go_on_saving(taken, save), spec, choices)


def _mention_unfinished(games: "list[Found]", spec: str) -> None:
    from ruleset.saves.keeping import links_path

    unfinished = [game.path for game in games if game.progress == "playing"]
    for path in unfinished[:MOST_MENTIONED]:
        command, links = ("serve", " and its links") if links_path(path).exists() else ("play", "")
        again = command_line("ruleset", command, spec, path, "--resume")
        note(f"an earlier game is unfinished; `{again}` goes on with it{links}")


def take_up(
    path: Path, spec: Path | None, wishes: Wishes, ready: "Mapping[int, Edition] | None" = None
) -> TakenUp:
    """`ready` are editions, by players. It writes nothing."""
    from ruleset.play.autosave import Autosave, on_disk
    from ruleset.play.resuming import resumed, saved_bots
    from ruleset.saves import format
    from ruleset.show.words import languages
    from ruleset.spec import files

    # First, so that a move which a running server saves from now on is not written over.
    autosave = Autosave(path, on_disk(path) if path.is_file() else None)
    saved, source = format.read(path)
    for option, given, was in (
        ("--players", wishes.players, saved.players),
        ("--seed", wishes.seed, saved.seed),
    ):
        if given not in (None, was):
            raise typer.BadParameter("the saved game has another", param_hint=option)
    if (edition := (ready or {}).get(saved.players)) is None:
        document = files.read(spec) if spec else saved.document()
        params: dict[str, object] = {name: saved.params[name] for name in saved.set}
        params |= options.read_settings(wishes.settings)
        game = options.compile_game(document, saved.players, params, wishes.engine)
        language = saved.table and saved.table.language
        language = language if language and language in languages(game) else "en"
        edition = _edition(game, wishes.language or language)
    seats = _seats(edition.game, wishes.bots or saved_bots(saved, source))
    sandbox = wishes.sandbox or bool(saved.table and saved.table.sandbox)
    match, edited = resumed(saved, source, edition, seats, sandbox)
    if cut := match.cut:
        hint = "The move may be a secret; `ruleset replay --spec` on the game from before says why."
        note(f"{path}: the game goes on from before move {cut.number}. {cut.public_reason or hint}")
    failed = saved.finding or len(saved.moves) > len(match.moves)
    change = "the rules have changed" if edited else "the game had met a fault" if failed else ""
    return TakenUp(match, autosave, change)


def _edition(game: "Game", language: str) -> "Edition":
    from ruleset.play.edition import Edition

    return Edition(options.load_words(game, language))


def choices_of(edition: "Edition", wishes: Wishes) -> "Choices":
    from ruleset.play.edition import Choices

    return Choices(edition.game._changed, wishes.engine.value, edition.words.language)


def _seats(game: "Game", bots: str | None) -> list[str]:
    from ruleset.bots import BotError
    from ruleset.play.seats import DEFAULT, read_seats

    try:
        return read_seats(game, bots.split(",") if bots is not None else DEFAULT[: game.players])
    except BotError as error:
        raise typer.BadParameter(str(error), param_hint="--bots") from None


def note(message: str) -> None:
    print(printable(f"note: {message}"), file=sys.stderr, flush=True)
