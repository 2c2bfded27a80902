"""What `play` and `serve` share: their options, and beginning or resuming a match."""

import os
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple

import typer

from ruleset.cli import options
from ruleset.cli.options import EngineName
from ruleset.diagnostics import printable

if TYPE_CHECKING:
    from ruleset.api import Game
    from ruleset.play.autosave import Autosave
    from ruleset.play.edition import Choices, Edition
    from ruleset.play.match import Match

Spec = Annotated[
    str, typer.Argument(metavar="SPEC", help="A YAML file, a bundled game's name, or a saved game.")
]
Saved = Annotated[
    Path | None,
    typer.Argument(metavar="[SAVED]", help="The game for `--resume`.", show_default=False),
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
    language: str


class Sitting(NamedTuple):
    """With no `spec`, the rules are those in a saved game."""

    match: "Match"
    autosave: "Autosave"
    spec: Path | None
    choices: "Choices"
    resumed: Path | None = None


class TakenUp(NamedTuple):
    """`change` says why the match is not all that the file has, if it is not."""

    match: "Match"
    autosave: "Autosave"
    change: str


def is_saved_game(path: str | Path) -> bool:
    from ruleset.saves.format import FORMAT

    if not os.path.isfile(path):
        return False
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
    from ruleset.serve.links import links_path

    autosave = Autosave(path, on_disk(path))
    if kept := autosave.keep():
        note(f"the game that was in {path} is kept in {kept}")
    autosave.write(match)
    with suppress(OSError):
        links_path(path).unlink()  # they opened the seats and tables of the game before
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
    """The match is on disk when this returns."""
    from ruleset.play.autosave import new_path
    from ruleset.play.match import Match, secret_seed
    from ruleset.spec import files

    save = check_save(wishes.save)
    if wishes.resume:
        return _resume(wishes, save)
    if wishes.saved or is_saved_game(wishes.spec):
        raise typer.BadParameter("to go on with a saved game, add `--resume`")
    spec, players = files.locate(wishes.spec), wishes.players
    if players is None and "," in (wishes.bots or ""):
        players = len((wishes.bots or "").split(","))
    edition = _edition(
        options.load_game(wishes.spec, players, wishes.settings, wishes.engine), wishes
    )
    seed = secret_seed() if wishes.seed is None else wishes.seed
    match = Match.begin(edition, _seats(edition.game, wishes.bots), wishes.sandbox, seed)
    autosave = begin_saving(save or new_path(spec.stem), match)
    return Sitting(match, autosave, spec, _choices(edition.game, wishes))


def _resume(wishes: Wishes, save: Path | None) -> Sitting:
    from ruleset.play.autosave import latest_path
    from ruleset.spec import files

    own_rules = wishes.saved is None and is_saved_game(wishes.spec)
    spec = None if own_rules else files.locate(wishes.spec)
    path = Path(wishes.spec) if spec is None else wishes.saved or save or latest_path(spec.stem)
    if path is None:
        message = f"no game of {wishes.spec} has been saved in this folder; name its file"
        raise typer.BadParameter(printable(message), param_hint="--resume")
    taken = take_up(path, spec, wishes)
    choices = _choices(taken.match.edition.game, wishes)
    return Sitting(taken.match, go_on_saving(taken, save), spec, choices, path)


def take_up(
    path: Path, spec: Path | None, wishes: Wishes, ready: "Mapping[int, Edition] | None" = None
) -> TakenUp:
    """`ready` are editions, by players. It writes nothing."""
    from ruleset.play.autosave import Autosave, on_disk
    from ruleset.play.resuming import resumed, saved_bots
    from ruleset.saves import format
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
        edition = _edition(game, wishes)
    seats = _seats(edition.game, wishes.bots or saved_bots(saved, source))
    sandbox = wishes.sandbox or bool(saved.table and saved.table.sandbox)
    match, cut, edited = resumed(saved, source, edition, seats, sandbox)
    if cut:
        hint = "The move may be a secret; `ruleset replay --spec` on the game from before says why."
        reason = hint if edition.game.program.has_secrets else cut.reason
        note(f"{path}: the game goes on from before move {cut.number}. {reason}")
    failed = saved.finding or len(saved.moves) > len(match.moves)
    change = "the rules have changed" if edited else "the game had met a fault" if failed else ""
    return TakenUp(match, autosave, change)


def _edition(game: "Game", wishes: Wishes) -> "Edition":
    from ruleset.play.edition import Edition

    return Edition(options.load_words(game, wishes.language))


def _choices(game: "Game", wishes: Wishes) -> "Choices":
    from ruleset.play.edition import Choices

    return Choices(game._changed, wishes.engine.value, wishes.language)


def _seats(game: "Game", bots: str | None) -> list[str]:
    from ruleset.bots import BotError
    from ruleset.play.seats import DEFAULT, read_seats

    try:
        return read_seats(game, bots.split(",") if bots is not None else DEFAULT[: game.players])
    except BotError as error:
        raise typer.BadParameter(str(error), param_hint="--bots") from None


def note(message: str) -> None:
    print(printable(f"note: {message}"), file=sys.stderr, flush=True)
