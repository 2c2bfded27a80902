"""Finds specs on disk and reads them, never from outside their project."""

import os
import re
from pathlib import Path

from ruleset.diagnostics import SpecError, did_you_mean, nearest, printable, suggestion
from ruleset.diagnostics.codes import Code
from ruleset.spec.load.document import Document
from ruleset.spec.text.decode import decode
from ruleset.spec.text.source import Source, Text

MAX_BYTES = 1_000_000
YAML, SHEETS = (".yaml", ".yml"), (".csv", ".tsv")
SUFFIXES = {"extends": (*YAML, ".json"), "csv": (*SHEETS, ".txt")}
TOP_KEY = re.compile(
    rb"""(?:^|\r)[\x80-\xff{"']*(\w+)["']?[ \t]*:[ \t"']*([\w./-]*)""", re.MULTILINE
)
TELLING_KEYS = {b"extends", b"players", b"components", b"define", b"setup", b"phases", b"actions"}

_PACKAGE = Path(__file__).resolve().parents[2]
# A wheel carries the games inside the package; a checkout keeps them beside it.
BUNDLE = _PACKAGE / "specs" if (_PACKAGE / "specs").is_dir() else _PACKAGE.parent / "specs"


def bundled() -> dict[str, Path]:
    paths = sorted(BUNDLE.rglob("*.yaml"), key=lambda path: (len(path.parts), path))
    return {path.stem: path for path in paths}


def locate(spec: str | os.PathLike[str]) -> Path:
    """Returns the path of a file, or failing that of the bundled game with this name."""
    name = os.fspath(spec)
    if os.path.isfile(name):
        return Path(name)
    games = bundled()
    if name in games:
        return games[name]
    if os.path.exists(name):
        message = "a spec must be a regular file, and this is not one"
    else:
        hint = suggestion(Path(name).stem, games, "the bundled games are")
        message = f"there is no such file or bundled game{hint}"
    raise file_error(name, Code.NO_SPEC, message)


def in_folder(folder: Path) -> tuple[list[Path], int]:
    """Returns the specs in and below a folder, and the number of other YAML files there."""
    paths: list[Path] = []
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not _belongs_to_a_tool(Path(parent, name)))
        paths += (Path(parent, n) for n in sorted(names) if n.lower().endswith(YAML))
    specs = [path for path in paths if os.path.isfile(path) and _looks_like_a_spec(path)]
    if not specs:
        raise file_error(folder, Code.NO_SPEC, "there is no spec in this folder")
    return specs, len(paths) - len(specs)


def _belongs_to_a_tool(folder: Path) -> bool:
    hidden = folder.name.startswith(".") or folder.name == "node_modules"
    return hidden or os.path.exists(folder / "pyvenv.cfg")


def _looks_like_a_spec(path: Path) -> bool:
    """Judges a file by its bytes, so that a spec which does not even parse is still checked."""
    if path.name.startswith("."):
        return False
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES).replace(b"\0", b"")
    except OSError:
        return True
    keys = dict(TOP_KEY.findall(data))
    base = keys.get(b"extends", b"").decode()
    is_variant = base.endswith(YAML) or base and nearest(base, bundled())
    return bool(is_variant or b"ruleset" in keys or len(TELLING_KEYS & keys.keys()) > 1)


def read(path: Path, folder: Path | None = None, recover: bool = False) -> Document:
    """Reads a spec and all the files that it names.

    `folder` is one that the user gave for it. `Document` explains `recover`.
    """
    root, seen = _project(path, folder), [path.resolve()]

    def fetch(name: Text, code: str) -> Source:
        found = _find(name, code, root)
        if code == "extends" and found.resolve() in seen:
            raise name.error(Code.EXTENDS, f"`{name}` leads back to a spec that extends it")
        seen.append(found.resolve())
        return read_source(found)

    return Document(read_source(path), fetch, recover)


def refuse_link_out(path: Path, folder: Path) -> None:
    """Refuses a link that leads out of the project, if it was found by searching a folder."""
    if not path.resolve().is_relative_to(root := _project(path, folder)):
        raise file_error(
            path, Code.NO_SPEC, f"this is a link to a file outside the project, {root}"
        )


def file_error(path: Path | str, code: str, message: str) -> SpecError:
    return Source(str(path), "").error(0, code, message)


def read_source(path: Path, most: int = MAX_BYTES) -> Source:
    try:
        with path.open("rb") as file:
            data = file.read(most + 1)
    except OSError as error:
        raise file_error(path, Code.NO_SPEC, f"the file cannot be read: {error.strerror}") from None
    if len(data) > most:
        raise file_error(path, Code.LIMIT, f"the file is larger than {most:,} bytes")
    return decode(str(path), data)


def work_tree(folder: Path) -> Path | None:
    """Returns the top of the git work tree that a folder is in."""
    return next((one for one in (folder, *folder.parents) if (one / ".git").exists()), None)


def _project(path: Path, named: Path | None) -> Path:
    """Returns the only folder that a spec may read from, so that any spec is safe to load."""
    folder = path.absolute().parent.resolve()
    root = work_tree(folder) or (Path.cwd() if folder.is_relative_to(Path.cwd()) else folder)
    return named.resolve() if named and root.is_relative_to(named.resolve()) else root


def _find(name: Text, code: str, root: Path) -> Path:
    """Returns the file that `extends` or `list` names. `code` says which of the two it is."""
    games = bundled() if code == "extends" else {}
    if printable(name) != name:
        raise name.error(code, "a file name cannot hold control characters")
    path = Path(name.source.name).parent / name.replace("\\", "/")
    if name in games and not os.path.isfile(path):
        return games[name]
    real = Path(os.path.realpath(path))
    if not (real.is_relative_to(root) or real.is_relative_to(BUNDLE)):
        message = f"`{name}` is outside this spec's project, {root}"
        raise name.error(code, f"{message}; run from a folder that holds both files")
    if not os.path.isfile(real):
        beside = next(os.walk(real.parent), ("", [], []))[2]
        files = (other for other in sorted(beside) if other.lower().endswith(SUFFIXES[code]))
        what = "neither a file nor a bundled game" if games else "not a list, nor a CSV file"
        found = name.diagnostic(code, f"`{name}` is {what}")
        if file := nearest(real.name, files):
            found = did_you_mean(found, real.name, file)
        elif game := nearest(real.stem, games):
            found = did_you_mean(found, name, game)
        raise SpecError([found])
    # An error quotes its line, which must not come from a file of passwords.
    if real.suffix.lower() not in SUFFIXES[code]:
        endings = ", ".join(SUFFIXES[code])
        raise name.error(code, f"`{name}` must be a text file whose name ends in one of {endings}")
    tidy = Path(os.path.normpath(path))
    return tidy if tidy.resolve() == real else path
