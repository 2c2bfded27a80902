"""Writes a copy of the starter game, for `ruleset new`."""

import json
import os
import re
from pathlib import Path

from ruleset.diagnostics import printable
from ruleset.output import check_output, write_atomically
from ruleset.spec.load.files import YAML, bundled
from ruleset.usage import OptionError

STARTER = "starter"  # a bundled game, so it is validated and tested like the others


def place_for(name: str) -> tuple[Path, str]:
    """Returns the new spec's file and its game's title. Raises `OptionError`."""
    path = Path(name if name.lower().endswith(YAML) else f"{name}.yaml")
    title = " ".join(re.split(r"[\s_-]+", path.stem)).strip()
    if not title or path.name.startswith(".") or printable(name) != name:
        raise OptionError("give a plain name, such as `my-game`", "NAME")
    if os.path.lexists(path):
        raise OptionError(f"{path} already exists; choose another name", "NAME")
    check_output(path, "NAME")
    return path, title.title() if title.islower() else title


def write_starter(name: str) -> Path:
    """Writes the game under a new name, and returns its file. Raises `OptionError`."""
    path, title = place_for(name)
    plain = re.fullmatch(r"\w[\w ]*", title)
    line = f"name: {title if plain else json.dumps(title, ensure_ascii=False)}"
    text = bundled()[STARTER].read_text("utf-8")
    write_atomically(path, re.sub(r"(?m)^name: .*", lambda _: line, text, count=1))
    return path
