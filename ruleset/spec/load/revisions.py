"""Reads a spec as it was at a git revision, with the files that it named then."""

import os
import subprocess
from contextlib import suppress
from pathlib import Path

from ruleset.diagnostics import printable
from ruleset.diagnostics.codes import Code
from ruleset.spec.load import files
from ruleset.spec.load.document import Document
from ruleset.spec.load.lists import Decoder
from ruleset.spec.text.decode import decode
from ruleset.spec.text.source import Source, Text

# Git sets these for a hook. If they were kept, it would take any folder for the top of the tree.
REPOSITORY_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE")


class _GitError(Exception):
    """Says why a revision cannot be read, in git's own words where it gave any."""


def read_at(path: Path, revision: str) -> Document:
    """Reads a spec without changing the repository. Its sources are named `REVISION:path`."""
    try:
        return _read_at(path, revision)
    except _GitError as error:
        raise files.file_error(path, Code.NO_SPEC, str(error)) from None


def bytes_at(path: Path, revision: str) -> bytes | None:
    """Returns a file as it was at a revision, or None if git does not have it there."""
    with suppress(_GitError, ValueError):
        root, commit = _commit(real := Path(os.path.realpath(path)), revision)
        return _file_at(root, commit, real.relative_to(root))
    return None


def present_revision(path: Path) -> str:
    """Names the commit that a file's repository is at, or returns "" if git does not track it."""
    with suppress(_GitError):
        folder = Path(os.path.realpath(path)).parent
        _git(folder, "", "ls-files", "--error-unmatch", "--", path.name)
        return _git(folder, "", "describe", "--always", "--tags", "--dirty=+").decode().strip()
    return ""


def _commit(first: Path, revision: str) -> tuple[Path, str]:
    """Returns the top of a file's repository, and the commit that a revision names there."""
    if printable(revision + str(first)) != revision + str(first):
        raise _GitError("a path or a revision cannot hold control characters")
    folder = next(parent for parent in first.parents if parent.is_dir())
    top = _git(folder, "git finds no repository to read here", "rev-parse", "--show-toplevel")
    root = Path(os.fsdecode(top.rstrip(b"\r\n"))).resolve()
    asked = "rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}"
    return root, _git(root, f"its repository has no revision `{revision}`", *asked).decode().strip()


def _read_at(path: Path, revision: str) -> Document:
    first = Path(os.path.realpath(path))
    root, commit = _commit(first, revision)
    files_now: dict[str, str] = {}

    def source_at(place: Path, decoder: Decoder = decode) -> Source | None:
        if (data := _file_at(root, commit, place.relative_to(root))) is None:
            return None
        name = f"{revision}:{place.relative_to(root).as_posix()}"
        if len(data) > (most := files.most_bytes(place)):
            raise files.file_error(name, Code.LIMIT, f"the file is larger than {most:,} bytes")
        source = decoder(name, data)
        source.file = files_now[name] = str(place)
        return source

    def fetch(name: Text, code: str, decoder: Decoder) -> Source:
        beside = Path(files_now.get(name.source.name, name.source.name)).parent
        place = Path(os.path.normpath(beside / name.replace("\\", "/")))
        named = [place] if place.suffix.lower() in files.SUFFIXES[code] else []
        bundled = files.bundled().get(name) if code == "extends" else None
        for one in (*named, *filter(None, [bundled])) if printable(name) == name else ():
            if one.is_relative_to(root) and (source := source_at(one, decoder)):
                return source
            if one.is_relative_to(files.BUNDLE) and one.is_file():
                return files.read_source(one, files.most_bytes(one), decoder)
        raise name.error(code, f"the repository has no `{name}` at `{revision}`")

    if (source := source_at(first)) is None:
        raise _GitError(f"the revision `{revision}` does not have this file; commit it first")
    return Document(source, fetch)


def _file_at(root: Path, commit: str, inside: Path) -> bytes | None:
    """A file in a submodule is read at the commit that the revision records for the submodule."""
    failure = f"git cannot read the repository {root}"
    asked = f"{commit}:{inside.as_posix()}\n"
    answer = _git(root, failure, "cat-file", "--batch", "--follow-symlinks", given=asked)
    head, _, data = answer.partition(b"\n")
    if head.split()[1:2] == [b"blob"]:
        return data[:-1]
    for folder in inside.parents[:-1]:
        entry = _git(root, failure, "ls-tree", commit, "--", folder.as_posix()).split()
        if entry[1:2] == [b"commit"]:
            failure = f"the submodule {folder} lacks its commit; run `git submodule update --init`"
            _git(root / folder, failure, "cat-file", "-e", entry[2].decode())
            return _file_at(root / folder, entry[2].decode(), inside.relative_to(folder))
    return None


def _git(folder: Path, failure: str, *args: str, given: str = "") -> bytes:
    """Runs git and returns its output. An error says `failure`, and then whatever git said."""
    variables = dict(os.environ)
    # The variables stay if they name this very work tree and git cannot find it without them.
    tree = variables.get("GIT_WORK_TREE", "")
    named = os.path.isabs(tree) and folder.is_relative_to(tree) and not (folder / ".git").exists()
    for name in () if named else REPOSITORY_VARIABLES:
        variables.pop(name, None)
    command = ["git", "-C", str(folder), *args]
    try:
        done = subprocess.run(command, input=os.fsencode(given), capture_output=True, env=variables)
    except OSError:
        raise _GitError("git is needed to read a revision, and was not found") from None
    if done.returncode:
        said = " ".join(done.stderr.decode(errors="replace").split()).removeprefix("fatal: ")
        raise _GitError(f"{failure}: {said}" if said else failure)
    return done.stdout
