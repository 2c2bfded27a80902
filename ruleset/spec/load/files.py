"""Finds specs on disk and reads them, never from outside their project."""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from ruleset.diagnostics import SpecError, did_you_mean, nearest, printable, suggestion
from ruleset.diagnostics.codes import Code
from ruleset.spec.load.document import Document
from ruleset.spec.load.lists import SHEETS as SHEETS
from ruleset.spec.load.lists import WORKBOOKS, Decoder
from ruleset.spec.text.decode import decode
from ruleset.spec.text.source import Source, Text

MAX_BYTES = 1_000_000
MAX_SHEET_BYTES = 2_000_000
MAX_WORKBOOK_BYTES = 40_000_000  # A workbook may hold pictures, which are never unpacked.
YAML = (".yaml", ".yml")
IMAGES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg")
SUFFIXES = {"extends": (*YAML, ".json"), "include": (*YAML, ".json"), "csv": (*SHEETS, ".txt")}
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
    paths = yaml_files(folder)
    specs = [path for path in paths if os.path.isfile(path) and _looks_like_a_spec(path)]
    if not specs:
        raise file_error(folder, Code.NO_SPEC, "there is no spec in this folder")
    return specs, len(paths) - len(specs)


def yaml_files(folder: Path) -> list[Path]:
    paths: list[Path] = []
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not _belongs_to_a_tool(Path(parent, name)))
        paths += (Path(parent, n) for n in sorted(names) if n.lower().endswith(YAML))
    return paths


def _belongs_to_a_tool(folder: Path) -> bool:
    hidden = folder.name.startswith(".") or folder.name == "node_modules"
    return hidden or os.path.exists(folder / "pyvenv.cfg")


def _looks_like_a_spec(path: Path) -> bool:
    """Judges a file by its bytes, so that a spec which does not even parse is still checked."""
    if path.name.startswith("."):
        return False
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES)
    except OSError:
        return True
    return has_keys_of_a_spec(data)


def has_keys_of_a_spec(data: bytes) -> bool:
    keys = dict(TOP_KEY.findall(data.replace(b"\0", b"")))
    base = keys.get(b"extends", b"").decode()
    is_variant = base.endswith(YAML) or base and nearest(base, bundled())
    return bool(is_variant or b"ruleset" in keys or len(TELLING_KEYS & keys.keys()) > 1)


def read(path: Path, folder: Path | None = None, recover: bool = False) -> Document:
    """Reads a spec and all the files that it names.

    `folder` is one that the user gave for it. `Document` explains `recover`.
    """
    return read_with(read_bytes, path, project_of(path, folder), recover)


def read_with(
    get_bytes: Callable[[Path, int], bytes], path: Path, root: Path, recover: bool
) -> Document:
    """Reads a spec in the project `root`. An editor's `get_bytes` gives the text not yet saved."""
    seen = [path.resolve()]

    def fetch(name: Text, code: str, decoder: Decoder) -> Source:
        found = _find(name, code, root)
        if code == "extends" and found.resolve() in seen:
            raise name.error(Code.EXTENDS, f"`{name}` leads back to a spec that extends it")
        if code == "include" and found.resolve() in seen:
            raise name.error(Code.INCLUDE, f"`{name}` is already a part of this spec")
        seen.append(found.resolve())
        return decoder(str(found), get_bytes(found, most_bytes(found)))

    document = Document(decode(str(path), get_bytes(path, MAX_BYTES)), fetch, recover)
    for image in document.images():
        with document.collector.attempt():
            if not os.path.isfile(_image_path(image, root)) and "{" not in image:
                missing = image.warning(Code.IMAGE, f"there is no file `{image.words}`")
                document.collector.warn(missing)
    return document


def parts_of(path: Path, folder: Path | None) -> set[str]:
    """Returns the files that a spec includes, which are not specs by themselves."""
    with suppress(SpecError):
        if b"include" in read_bytes(path, MAX_BYTES).replace(b"\0", b""):
            return set(map(os.path.abspath, read(path, folder, recover=True).parts))
    return set()


def find_image(spec: Path, image: Text) -> Path | None:
    """Returns the file of an item's image, if it exists and the spec may read it.

    A saved game can come from anyone and is not checked as it loads, so every image must be opened
    through this.
    """
    try:
        path = _image_path(image, project_of(spec, None))
    except SpecError:
        return None
    return path if os.path.isfile(path) else None


def _image_path(image: Text, root: Path) -> Path:
    if re.match(r"\w\w+://", image):
        message = "an image is a file in the project, and a spec cannot reach the network"
        raise image.error(Code.IMAGE, f"{message}; to keep the address, make the attr `text`")
    real = _inside(image, Code.IMAGE, root)
    if real.suffix.lower() not in IMAGES:
        message = f"`{image.words}` must be a file whose name ends in one of {', '.join(IMAGES)}"
        raise image.error(Code.IMAGE, message)
    return real


def most_bytes(path: Path) -> int:
    """Returns the largest size that a file of a spec may have."""
    if path.suffix.lower() in WORKBOOKS:
        return MAX_WORKBOOK_BYTES
    return MAX_SHEET_BYTES if path.suffix.lower() in SUFFIXES["csv"] else MAX_BYTES


def refuse_link_out(path: Path, folder: Path) -> None:
    """Refuses a link that leads out of the project, if it was found by searching a folder."""
    if not path.resolve().is_relative_to(root := project_of(path, folder)):
        raise file_error(
            path, Code.NO_SPEC, f"this is a link to a file outside the project, {root}"
        )


def file_error(path: Path | str, code: str, message: str) -> SpecError:
    return Source(str(path), "").error(0, code, message)


def read_source(path: Path, most: int = MAX_BYTES, decoder: Decoder = decode) -> Source:
    return decoder(str(path), read_bytes(path, most))


def read_bytes(path: Path, most: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(most + 1)
    except OSError as error:
        raise file_error(path, Code.NO_SPEC, f"the file cannot be read: {error.strerror}") from None
    if len(data) > most:
        raise file_error(path, Code.LIMIT, f"the file is larger than {most:,} bytes")
    return data


def work_tree(folder: Path) -> Path | None:
    """Returns the top of the git work tree that a folder is in."""
    return next((one for one in (folder, *folder.parents) if (one / ".git").exists()), None)


def project_of(path: Path, named: Path | None) -> Path:
    """Returns the only folder that a spec may read from, so that any spec is safe to load."""
    folder = path.absolute().parent.resolve()
    root = work_tree(folder) or (Path.cwd() if folder.is_relative_to(Path.cwd()) else folder)
    return named.resolve() if named and root.is_relative_to(named.resolve()) else root


def _beside(name: Text) -> Path:
    return Path(name.source.file).parent / name.replace("\\", "/")


def _inside(name: Text, code: str, root: Path) -> Path:
    """Returns the real path of a file that a spec names, which must be in the project."""
    if printable(name) != name:
        raise name.error(code, "a file name cannot hold control characters")
    real = Path(os.path.realpath(_beside(name)))
    if not (real.is_relative_to(root) or real.is_relative_to(BUNDLE)):
        message = f"`{name}` is outside this spec's project, {root}"
        raise name.error(code, f"{message}; run from a folder that holds both files")
    return real


def _find(name: Text, code: str, root: Path) -> Path:
    """Returns the file that `extends`, `include` or `list` names. `code` says which it is."""
    games = bundled() if code == "extends" else {}
    path = _beside(name)
    if name in games and not os.path.isfile(path):
        return games[name]
    real = _inside(name, code, root)
    if not os.path.isfile(real):
        beside = next(os.walk(real.parent), ("", [], []))[2]
        files = (other for other in sorted(beside) if other.lower().endswith(SUFFIXES[code]))
        what = {
            "extends": "neither a file nor a bundled game",
            "include": "not a file",
            "csv": "not a list, nor a CSV file or a workbook",
        }[code]
        found = name.diagnostic(code, f"`{name}` is {what}")
        if file := nearest(real.name, files):
            found = did_you_mean(found, real.name, file)
        elif game := nearest(real.stem, games):
            found = did_you_mean(found, name, game)
        raise SpecError([found])
    # An error quotes its line, which must not come from a file of passwords.
    if real.suffix.lower() not in SUFFIXES[code]:
        endings = ", ".join(SUFFIXES[code])
        raise name.error(code, f"`{name}` must be a file whose name ends in one of {endings}")
    tidy = Path(os.path.normpath(path))
    return tidy if tidy.resolve() == real else path
