"""Finds a spec, reads it, and lays it over the specs that it extends."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from ruleset.diagnostics import SpecError, printable, suggestion
from ruleset.spec.decode import decode
from ruleset.spec.names import fold
from ruleset.spec.text import Source, Text
from ruleset.spec.tree import Mapping, Tree, parse

MAX_BYTES = 1_000_000
MAX_EXTENDS = 8
SPEC_KEY = re.compile(
    rb"""(?:^|\r)[\x80-\xff{"']*(?:ruleset|extends|phases)["']? *:""", re.MULTILINE
)

_PACKAGE = Path(__file__).resolve().parent.parent
# A wheel carries the games inside the package; a checkout keeps them beside it.
BUNDLE = _PACKAGE / "specs" if (_PACKAGE / "specs").is_dir() else _PACKAGE.parent / "specs"


def bundled() -> dict[str, Path]:
    paths = sorted(BUNDLE.rglob("*.yaml"), key=lambda path: (len(path.parts), path))
    return {path.stem: path for path in paths}


def locate(spec: str | os.PathLike[str]) -> Path:
    """A file, or failing that a bundled game's name."""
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
    raise Source(name, "").error(0, "no-spec", message)


def in_folder(folder: Path) -> tuple[list[Path], int]:
    """The specs in and below a folder, and how many YAML files there are besides."""
    paths: list[Path] = []
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        paths += (Path(parent, n) for n in sorted(names) if n.lower().endswith((".yaml", ".yml")))
    specs = [path for path in paths if path.is_file() and _looks_like_a_spec(path)]
    if not specs:
        raise _file_error(folder, "no-spec", "there is no spec in this folder")
    return specs, len(paths) - len(specs)


def _looks_like_a_spec(path: Path) -> bool:
    """By its bytes, so that a spec which does not even parse is still checked."""
    try:
        with path.open("rb") as file:
            return bool(SPEC_KEY.search(file.read(MAX_BYTES).replace(b"\0", b"")))
    except OSError:
        return True


def read(path: Path) -> Mapping:
    """The spec, merged with all that it extends."""
    layers = [_read_one(path)]
    root, seen = _project(path), [path.resolve()]
    while (base := _take(layers[-1], "extends")) is not None:
        path = _resolve(base, path, root)
        if path.resolve() in seen:
            raise base.error("extends", f"`{base}` leads back to a spec that extends it")
        if len(seen) > MAX_EXTENDS:
            raise base.error("limit", f"`extends` goes more than {MAX_EXTENDS} files deep")
        seen.append(path.resolve())
        layers.append(_read_one(path))
    merged = layers.pop()
    while layers:
        merged = _overlay(merged, layers.pop())
    return merged


def _read_one(path: Path) -> Mapping:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise _file_error(path, "no-spec", f"the file cannot be read: {error.strerror}") from None
    if len(data) > MAX_BYTES:
        raise _file_error(path, "limit", f"the file is larger than {MAX_BYTES:,} bytes")
    tree = parse(decode(str(path), data))
    if not isinstance(tree, Mapping):
        raise tree.error("shape", "a spec is a list of `key: value` lines, from `ruleset: 1` on")
    return tree


def _file_error(path: Path, code: str, message: str) -> SpecError:
    return Source(str(path), "").error(0, code, message)


def _take(tree: Mapping, key: str) -> Text | None:
    value = tree.pop(Text(key), None)
    if value is None or isinstance(value, Text):
        return value
    raise value.error("shape", f"`{key}` takes one file name")


def _project(path: Path) -> Path:
    """The folder that a spec may read from, so that a stranger's spec is safe to load."""
    folder = path.absolute().parent.resolve()
    for parent in (folder, *folder.parents):
        if (parent / ".git").exists():
            return parent
    return Path.cwd() if folder.is_relative_to(Path.cwd()) else folder


def _resolve(name: Text, overlay: Path, root: Path) -> Path:
    games = bundled()
    if printable(name) != name:
        raise name.error("extends", "a file name cannot hold control characters")
    path = overlay.parent / name
    if name in games and not os.path.isfile(path):
        return games[name]
    real = Path(os.path.realpath(path))
    if not (real.is_relative_to(root) or real.is_relative_to(BUNDLE)):
        message = f"`{name}` is outside this spec's project, {root}"
        raise name.error("extends", f"{message}; run from a folder that holds both files")
    if not os.path.isfile(real):
        hint = suggestion(Path(name).stem, games)
        raise name.error("extends", f"`{name}` is neither a file nor a bundled game{hint}")
    tidy = Path(os.path.normpath(path))
    return tidy if tidy.resolve() == real else path


def _overlay(base: Mapping, over: Mapping, path: tuple[str, ...] = ()) -> Mapping:
    """Mappings merge, `null` removes, and anything else replaces."""

    def name(key: Text) -> str:
        return fold(key.partition("(")[0].strip() if path == ("define",) else key)

    pairs: dict[str, tuple[Text, Tree]] = {name(key): (key, value) for key, value in base.items()}
    for key, value in over.items():
        old = pairs[name(key)][1] if name(key) in pairs else None
        if isinstance(value, Text) and not value.style and value in ("null", "~"):
            if pairs.pop(name(key), None) is None:
                raise key.error("extends", f"there is no `{key}` to remove{suggestion(key, base)}")
            continue
        if path == ("params",) and isinstance(old, Mapping):
            old, value = _new_default(old, key, value)
        if isinstance(value, Mapping) and isinstance(old, Mapping):
            value = _overlay(old, value, (*path, key))
        pairs[name(key)] = key, value
    return _placed(pairs.values(), over)


def _new_default(param: Mapping, key: Text, value: Tree) -> tuple[Mapping, Tree]:
    """A new value keeps the param's range, and takes the place of its values by players."""
    if isinstance(value, Text):
        value = _placed([(key.renamed("default"), value)], value)
    if isinstance(value, Mapping) and "default" in value and "by_players" not in value:
        param = _placed((pair for pair in param.items() if pair[0] != "by_players"), param)
    return param, value


def _placed(pairs: Iterable[tuple[Text, Tree]], like: Tree) -> Mapping:
    mapping = Mapping(pairs)
    mapping.put(like.source, like.start, like.end)
    return mapping
