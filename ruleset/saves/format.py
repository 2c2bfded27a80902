"""Reads and writes the JSON file of a saved game. docs/commands.md describes its keys."""

import hashlib
import json
import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic_core import from_json

from interpreter.decode.views import Viewer
from ruleset.api import Game, State
from ruleset.diagnostics import Diagnostic, PlayError, printable
from ruleset.diagnostics.codes import Code
from ruleset.engine.seeds import MAX_SEED
from ruleset.output import WriteError, write_atomically
from ruleset.spec.load.document import Document
from ruleset.spec.load.files import file_error, read_source
from ruleset.spec.text.decode import decode
from ruleset.spec.text.source import Placed, Source, Text

FORMAT = "ruleset-game"
VERSION = 1
MAX_BYTES = 10_000_000
LONGEST_NAME, LONGEST_NOTE = 24, 500  # characters
STRING = re.compile(r'"(?:[^"\\]|\\.)*"')


class _Part(BaseModel):
    model_config = ConfigDict(strict=True, defer_build=True)


class File(_Part):
    name: str
    text: str


class Finding(_Part):
    """The diagnostic that `validate` saved the game to show."""

    file: str
    line: Annotated[int, Field(ge=1, le=MAX_BYTES)]
    column: Annotated[int, Field(ge=1, le=MAX_BYTES)]
    width: int
    severity: Literal["error", "warning"]
    code: str
    message: str


class MadeMove(_Part):
    """A move with its player, and whether every seat was told its picks."""

    move: str
    player: int | None = None
    seen_by_all: bool = False


class Note(_Part):
    """What the person in a seat wrote about a move. `step` is that move's number, from 1."""

    seat: Annotated[int, Field(ge=0)]
    step: Annotated[int, Field(ge=0)]
    text: Annotated[str, Field(max_length=LONGEST_NOTE)]


Progress = Literal["new", "playing", "over"]  # a game is `new` until a person has moved


class Seating(_Part):
    """The part of a saved game that only a game with people in it has.

    `changes` is the match's revision. While an edit has cut the game short, `before_cut` has all
    the moves that it had before.
    """

    bots: list[str]
    sandbox: bool
    changes: Annotated[int, Field(ge=0, le=2**53)]
    language: str | None = None
    progress: Progress | None = None
    before_cut: list[MadeMove] | None = None
    names: list[Annotated[str, Field(max_length=LONGEST_NAME)]] | None = None  # by seat
    notes: list[Note] | None = None


class SavedGame(_Part):
    """A whole file. `set` names the params that the user set.

    `hashes` has one entry for the start and one for each move. A move that met a fault has none.
    """

    format: str = FORMAT
    version: int = VERSION
    players: int
    params: dict[str, bool | int | str]
    set: list[str]
    seed: Annotated[int, Field(ge=0, le=MAX_SEED)]
    finding: Finding | None = None
    table: Seating | None = None
    moves: list[str]
    hashes: list[str]
    spec: Annotated[list[File], Field(min_length=1)]

    def document(self) -> Document:
        files = ((file.name, file.text.encode("utf-8", "replace")) for file in self.spec)
        return Document.from_sources([decode(name, data) for name, data in files])


class Facts(NamedTuple):
    """A position as plain values, each by the name that a message would give it."""

    vars: dict[str, Any]
    zones: dict[str, Any]  # the ids of their items
    details: dict[str, Any]  # the owners and vars of single items
    flow: dict[str, Any]  # scores, the phase, who is to move, and the result


def facts(state: State) -> Facts:
    """Returns what a hash covers. Saves depend on it, so it must not change within a `VERSION`.

    Empty zones and zeroes are left out, so that adding a zone or a var changes no position.
    """
    whole = Viewer(state.game.program, state.slots, None).view(sparse=True)
    details = {
        f"{zone}#{depth}.{name}": f"P{value + 1}" if name == "owner" else value
        for zone, items in whole["details"].items()
        for depth, detail in enumerate(items, 1)
        for name, value in detail.items()
    }
    flow: dict[str, Any] = {}
    for seat, (score, active) in enumerate(zip(whole["scores"], whole["active"], strict=True)):
        flow |= {f"P{seat + 1}.score": score, f"P{seat + 1} being out": not active}
    flow["the player to move"] = None if state.player is None else f"P{state.player + 1}"
    flow["the list of winners"] = [f"P{seat + 1}" for seat in whole["winners"]]
    flow |= {"the phase": whole["phase"], "the ending": whole["ended_by"]}
    parts = whole["vars"], whole["zones"], details, flow
    return Facts(*({name: value for name, value in part.items() if value} for part in parts))


def state_hash(state: State) -> str:
    found = facts(state)
    hashed = {f"{name} (a var)": value for name, value in found.vars.items()}
    hashed |= found.zones | found.details | found.flow
    return hashlib.sha256(json.dumps(hashed, sort_keys=True).encode()).hexdigest()[:16]


def record(
    game: Game, seed: int, moves: Iterable[object], finding: Diagnostic | None = None
) -> SavedGame:
    """Makes a saved game by playing the moves again. The setup or the last move may fail."""
    texts, hashes = list(map(str, moves)), []
    with suppress(PlayError):
        state = game.start(seed)
        hashes.append(state_hash(state))
        for move in texts:
            state.play(move)
            hashes.append(state_hash(state))
    shown = finding and finding._replace(
        file=printable(finding.file), message=printable(finding.message)
    )
    saved = saved_game(game, seed, texts, hashes)
    saved.finding = Finding.model_validate(shown._asdict()) if shown else None
    return saved


def saved_game(game: Game, seed: int, moves: list[str], hashes: list[str]) -> SavedGame:
    return SavedGame(
        players=game.players,
        params=game.params,
        set=list(game.compiled.given_params),
        seed=seed,
        moves=moves,
        hashes=hashes,
        spec=[File(name=printable(s.name), text=s.text) for s in game.compiled.document.sources],
    )


def write(saved: SavedGame, path: Path) -> bytes:
    """Writes the file, and returns its bytes. Raises `WriteError`."""
    data = saved.model_dump_json(exclude_none=True, indent=1).encode() + b"\n"
    if len(data) > MAX_BYTES:
        cause = f"{path} would be over {MAX_BYTES:,} bytes, the most for a saved game"
        raise WriteError(cause, cause)
    write_atomically(path, data)
    return data


def read(path: Path) -> tuple[SavedGame, Source]:
    """Returns the game, and the file's text for errors to point into. Raises `SpecError`."""
    if not path.is_file():
        raise file_error(path, Code.NO_SPEC, "there is no such saved game")
    source = read_source(path, MAX_BYTES)
    values = _parse(source)
    try:
        saved = SavedGame.model_validate(values)
    except ValidationError as error:
        fault = error.errors()[0]
        name = ".".join(map(str, fault["loc"][:1]))
        wrong = (
            "is missing" if fault["type"] == "missing" and not fault["loc"][1:] else "is damaged"
        )
        raise place_of(source, name).error(Code.BAD_SAVE, f"`{name}` {wrong}") from None
    if len(saved.hashes) - len(saved.moves) not in (0, 1):
        message = "there must be a hash for the start and for each move; the file was edited"
        raise place_of(source, "hashes").error(Code.BAD_SAVE, message)
    if not set(saved.set) <= saved.params.keys():
        raise place_of(source, "set").error(Code.BAD_SAVE, "`set` names a param that has no value")
    return saved, source


def _parse(source: Source) -> dict[str, Any]:
    not_a_save = "this is not a saved game; `ruleset run --save` makes one"
    try:
        # Python's own parser can overflow the stack once the compiler has raised its limit.
        values = from_json(source.text)
    except ValueError as error:
        place = re.search(r"line (\d+) column (\d+)", str(error))
        line = min(int(place[1]), len(source.line_starts)) if place else 1
        cause = (
            "the file is cut short or damaged here" if FORMAT in source.text[:100] else not_a_save
        )
        raise source.error(source.line_starts[max(0, line - 1)], Code.BAD_SAVE, cause) from None
    if not isinstance(values, dict) or values.get("format") != FORMAT:
        raise source.error(0, Code.BAD_SAVE, not_a_save)
    if values.get("version") != VERSION:
        message = (
            f"this Ruleset reads saved games of version {VERSION}; upgrade it to read this one"
        )
        raise place_of(source, "version").error(Code.BAD_SAVE, message)
    return values


def place_of(source: Source, key: str, entry: int | None = None) -> Placed:
    """Finds a top-level key in the file, or one entry of that key's list of strings."""
    found = re.search(f'"{re.escape(key)}"(?= *:)', source.text)
    if found and entry is not None:
        found = next(islice(STRING.finditer(source.text, found.end()), entry, None), found)
    return Text.at("", source, *(found.span() if found else (0, 0)))
