"""Reads a spec as it was at a git revision, with the files that it named then."""

import os
import subprocess
from pathlib import Path

from ruleset.diagnostics import SpecError, printable
from ruleset.spec import files
from ruleset.spec.decode import decode
from ruleset.spec.document import Document
from ruleset.spec.text import Source, Text


def read_at(path: Path, revision: str) -> Document:
    """Its sources are named `REVISION:path`. It changes nothing in the repository."""

    def refusal(message: str) -> SpecError:
        return files.file_error(path, "no-spec", message)

    def git(folder: Path, *args: str, given: str = "") -> bytes | None:
        command = ["git", "-C", str(folder), *args]
        try:
            done = subprocess.run(command, input=os.fsencode(given), capture_output=True)
        except OSError:
            raise refusal("git is needed to read a revision, and was not found") from None
        return None if done.returncode else done.stdout

    first = Path(os.path.realpath(path))
    if printable(revision + str(first)) != revision + str(first):
        raise refusal("a path or a revision cannot hold control characters")
    folder = next(parent for parent in first.parents if parent.is_dir())
    if not (top := git(folder, "rev-parse", "--show-toplevel")):
        raise refusal("this is not in a git repository, so it has no revisions")
    root = Path(os.fsdecode(top.rstrip(b"\r\n"))).resolve()
    commit = git(root, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")
    if not commit:
        raise refusal(f"its repository has no revision `{revision}`")
    files_now: dict[str, str] = {}

    def source_at(place: Path) -> Source | None:
        inside = place.relative_to(root).as_posix()
        asked = f"{commit.decode().strip()}:{inside}\n"
        answer = git(root, "cat-file", "--batch", "--follow-symlinks", given=asked) or b""
        head, _, data = answer.partition(b"\n")
        if head.split()[1:2] != [b"blob"]:
            return None
        name = f"{revision}:{inside}"
        if len(data) > files.MAX_BYTES + 1:
            raise files.file_error(
                name, "limit", f"the file is larger than {files.MAX_BYTES:,} bytes"
            )
        source = decode(name, data[:-1])
        source.file = files_now[name] = str(place)
        return source

    def fetch(name: Text, code: str) -> Source:
        beside = Path(files_now.get(name.source.name, name.source.name)).parent
        place = Path(os.path.normpath(beside / name.replace("\\", "/")))
        named = [place] if place.suffix.lower() in files.SUFFIXES[code] else []
        bundled = files.bundled().get(name) if code == "extends" else None
        for one in (*named, *filter(None, [bundled])) if printable(name) == name else ():
            if one.is_relative_to(root) and (source := source_at(one)):
                return source
            if one.is_relative_to(files.BUNDLE) and one.is_file():
                return files.read_source(one)
        raise name.error(code, f"the repository has no `{name}` at `{revision}`")

    if (source := source_at(first)) is None:
        raise refusal(f"the revision `{revision}` does not have this file; commit it first")
    return Document(source, fetch)
