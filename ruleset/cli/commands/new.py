"""`ruleset new`"""

import json
import os
import re
from pathlib import Path
from typing import Annotated

import typer

from ruleset.cli import options
from ruleset.diagnostics import printable
from ruleset.shell import command_line

STARTER = "starter"  # a bundled game, so it is validated and tested like the others


def new(
    name: Annotated[str, typer.Argument(metavar="NAME", help="The game's name, or a file's.")],
) -> None:
    """Write a small, whole game to start from."""
    from ruleset.output import write_atomically
    from ruleset.spec.load.files import YAML, bundled

    path = Path(name if name.lower().endswith(YAML) else f"{name}.yaml")
    title = " ".join(re.split(r"[\s_-]+", path.stem)).strip()
    if not title or path.name.startswith(".") or printable(name) != name:
        raise typer.BadParameter("give a plain name, such as `my-game`", param_hint="NAME")
    if os.path.lexists(path):
        raise typer.BadParameter(f"{path} already exists; choose another name", param_hint="NAME")
    options.check_output(path, "NAME")
    title = title.title() if title.islower() else title
    plain = re.fullmatch(r"\w[\w ]*", title)
    line = f"name: {title if plain else json.dumps(title, ensure_ascii=False)}"
    text = bundled()[STARTER].read_text("utf-8")
    write_atomically(path, re.sub(r"(?m)^name: .*", lambda _: line, text, count=1))
    print(f"Wrote {path}. Try:")
    for command in ("run", "validate", "test"):
        print(f"  {command_line('ruleset', command, path)}")
