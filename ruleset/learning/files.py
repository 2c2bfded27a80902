"""Reads and writes a trained bot.

A bot's file is a zip archive. `about.json` has the version, the game and the name of each row of
weights. Each of the four layers is a member of little-endian 16-bit numbers, row by row. Nothing in
the file is ever run, and the archive's checksums show any damage.
"""

import io
import json
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
from pydantic import BaseModel, Field

from interpreter.execute.network import outputs_for
from interpreter.runtime.network.layers import HIDDEN, INNER, QUERY
from ruleset.diagnostics import RulesetError, printable
from ruleset.learning.model import Layers, Model, Scales
from ruleset.spec.model.params import MAX_PLAYERS

FORMAT, VERSION = "ruleset bot", 1
ABOUT = "about.json"
MOST_BYTES = 256 << 20  # unpacked
MOST_BYTES_ABOUT = 32 << 20


class BadBotFile(RulesetError):
    """A bot's file cannot be used. The message names the file and the cause."""

    def __init__(self, message: str) -> None:
        super().__init__(printable(message))


class _About(BaseModel, strict=True, allow_inf_nan=False):
    format: Literal["ruleset bot"]
    version: Literal[1]
    game: str
    players: Annotated[int, Field(ge=1, le=MAX_PLAYERS)]
    actions: list[str]
    rules: str
    games: Annotated[int, Field(ge=0)]
    effort: Annotated[float, Field(ge=0, le=1)]
    is_finished: bool
    bluffs: bool
    unit: Annotated[float, Field(ge=0.1, le=1e10)]
    shaping: Annotated[float, Field(ge=0, le=1e10)]
    spread: Annotated[float, Field(gt=0, le=1e10)]
    fact_names: list[str]
    move_names: list[str]


def packed(model: Model) -> bytes:
    about = {"format": FORMAT, "version": VERSION, **model._asdict(), **model.scales._asdict()}
    members = {ABOUT: json.dumps({key: about[key] for key in _About.model_fields}).encode()}
    members |= {name: rows.astype("<i2").tobytes() for name, rows in model.layers._asdict().items()}
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, member in members.items():
            archive.writestr(zipfile.ZipInfo(name), member, zipfile.ZIP_DEFLATED)
    return data.getvalue()


def may_replace(path: Path) -> bool:
    """Whether writing a bot here would lose nothing but another bot."""
    if not path.exists() or path.suffix == ".bot" or not path.stat().st_size:
        return True
    with suppress(BadBotFile):
        return bool(read(path))
    return False


def read(path: Path) -> Model:
    """Raises `BadBotFile`."""
    try:
        if path.exists() and not path.is_file():
            raise BadBotFile(f"{path} is not a regular file")
        if path.stat().st_size > MOST_BYTES:
            raise _too_large(str(path))
        return unpacked(path.read_bytes(), str(path))
    except FileNotFoundError:
        raise BadBotFile(
            f"there is no file {path}; `ruleset train SPEC -o FILE` makes one"
        ) from None
    except (OSError, ValueError) as error:
        raise BadBotFile(f"{path} cannot be read: {getattr(error, 'strerror', error)}") from None


def unpacked(data: bytes, name: str) -> Model:
    """Raises `BadBotFile`, whose message calls the data `name`."""
    stranger = BadBotFile(f"{name} is not a bot that `ruleset train` wrote")
    if not data.startswith(b"PK"):
        raise stranger
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            sizes = {member.filename: member.file_size for member in archive.infolist()}
            if ABOUT not in sizes:
                raise stranger
            if sum(sizes.values()) > MOST_BYTES or sizes[ABOUT] > MOST_BYTES_ABOUT:
                raise _too_large(name)
            members = {}
            for member in (ABOUT, *Layers._fields):
                if archive.getinfo(member).compress_type > zipfile.ZIP_DEFLATED:
                    raise stranger  # other methods cannot be unpacked a bounded piece at a time
                with archive.open(member) as file:
                    members[member] = file.read(sizes[member])
                if member == ABOUT:
                    about = _about(members[ABOUT], name)
        return _model(about, members)
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, RuntimeError):
        raise BadBotFile(f"{name} is damaged; copy it again, or train the bot again") from None


def _too_large(name: str) -> BadBotFile:
    return BadBotFile(f"{name} is too large for a bot, which has {MOST_BYTES >> 20} MB at most")


def _about(text: bytes, name: str) -> _About:
    about = json.loads(text)
    version = about.get("version") if isinstance(about, dict) else None
    if isinstance(version, int) and version > VERSION:
        message = f"{name} is a bot of version {version}, and this Ruleset reads version {VERSION}"
        raise BadBotFile(f"{message}; upgrade Ruleset, or train the bot again")
    return _About.model_validate(about)


def _model(about: _About, members: dict[str, bytes]) -> Model:
    shapes = {
        "facts": (len(about.fact_names), HIDDEN),
        "inner": (HIDDEN + 1, INNER),
        "output": (INNER + 1, outputs_for(about.players)),
        "moves": (len(about.move_names), QUERY),
    }
    layers = Layers(*(np.frombuffer(members[n], "<i2").reshape(shapes[n]) for n in Layers._fields))
    fields = {**vars(about), "scales": Scales(about.unit, about.shaping, about.spread)}
    return Model(*(fields.get(name, layers) for name in Model._fields))
