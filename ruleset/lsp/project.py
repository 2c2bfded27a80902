"""Holds the text of the open files, and finds the specs that each file belongs to."""

import os
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

from ruleset.diagnostics import SpecError
from ruleset.diagnostics.codes import Code
from ruleset.lsp.analysis import Analysis
from ruleset.spec.load import files
from ruleset.spec.load.document import Document

LINE_BREAK = re.compile(r"\r\n|\r|\n")
TEXT_FILES = (*files.YAML, ".json", ".csv", ".tsv", ".txt")


class Project:
    """The files at one moment. A change makes a new one, so another thread can go on with the old.

    `texts` has the open files, and `folders` the editor's. `listings` is a cache of the YAML files
    in each project, which a keystroke passes on and a save does not.
    """

    def __init__(
        self,
        texts: Mapping[Path, str],
        folders: tuple[Path, ...],
        listings: dict[Path, list[Path]] | None = None,
    ) -> None:
        self.texts, self.folders = texts, folders
        self._listings = {} if listings is None else listings
        self._analyses: dict[Path, tuple[Analysis, list[object]]] = {}
        self._lines: dict[str, list[str]] = {}

    def edited(self, texts: Mapping[Path, str]) -> "Project":
        return Project({**self.texts, **texts}, self.folders, self._listings)

    def forget_listings(self) -> None:
        """Looks for files again, since not every editor says when one is made."""
        self._listings.clear()

    def root_of(self, path: Path) -> Path:
        """Returns the only folder from which a spec may read, as `files.project_of` does."""
        own = (folder for folder in self.folders if path.is_relative_to(folder))
        return (files.work_tree(path.parent) or next(own, path.parent)).resolve()

    def bytes_of(self, path: Path, most: int = files.MAX_BYTES) -> bytes:
        if (text := self.texts.get(path)) is None:
            return files.read_bytes(path, most)
        # The mark says that this is UTF-8, whatever encoding the file has on disk.
        if len(data := text.removeprefix("\ufeff").encode("utf-8-sig", "replace")) > most:
            raise files.file_error(path, Code.LIMIT, f"the file is larger than {most:,} bytes")
        return data

    def line(self, file: str, number: int) -> str:
        """Returns a line as the editor has it, or as the last analysis read it."""
        if file not in self._lines:
            read = (
                s
                for one, _ in self._analyses.values()
                if one.document
                for s in one.document.sources
            )
            text = self.texts.get(Path(file)) or next((s.text for s in read if s.name == file), "")
            self._lines[file] = LINE_BREAK.split(text)
        return "".join(self._lines[file][number - 1 : number])

    def read(self, spec: Path, change: Callable[[Path, bytes], bytes] | None = None) -> Document:
        """Reads a spec, mistakes and all. `change` may alter each file. Raises `SpecError`."""

        def get_bytes(path: Path, most: int) -> bytes:
            data = self.bytes_of(path, most)
            return change(path, data) if change else data

        return files.read_with(get_bytes, spec, self.root_of(spec), recover=True)

    def analysis(self, spec: Path) -> Analysis:
        known, stamps = self._analyses.get(spec, (None, []))
        if known is None or stamps != _stamps(known):
            try:
                known = Analysis(spec, self.read(spec), [])
            except SpecError as error:
                known = Analysis(spec, None, error.diagnostics)
            self._analyses[spec] = known, _stamps(known)
            self._lines.clear()
        return known

    def is_saved(self, spec: Path) -> bool:
        """Whether the spec on disk is the one in the editor, with all its files."""
        on_disk, own = (
            Project({}, self.folders).analysis(spec).document,
            self.analysis(spec).document,
        )
        if not (on_disk and own):
            return False
        return [one.text for one in on_disk.sources] == [one.text for one in own.sources]

    def home_of(self, path: Path) -> Path | None:
        """Returns the spec that a file is, or is a part of. Any other file has none."""
        if path.suffix.lower() not in TEXT_FILES:
            return None
        is_yaml = path.suffix.lower() in files.YAML
        users = self._naming(path, b"include" if is_yaml else b"")
        for spec in filter(self._is_spec, users):
            document = self.analysis(spec).document
            is_own = document and str(path) in document.own_files
            if is_own and not self._is_a_part(spec, {path}):
                return spec
        return path if is_yaml and self._is_spec(path) else None

    def _is_a_part(self, path: Path, but_not_of: set[Path]) -> bool:
        users = (user for user in self._naming(path, b"include") if user not in but_not_of)
        documents = (self.analysis(user).document for user in users if self._is_spec(user))
        return any(document and str(path) in document.parts for document in documents)

    def specs_using(self, path: Path) -> list[Path]:
        """Returns every spec of the project that reads a file: its home, and any variants."""
        found = (spec for spec in (path, *self._naming(path, b"")) if self.home_of(spec) == spec)
        return [spec for spec in found if path in self.analysis(spec).files]

    def _is_spec(self, path: Path) -> bool:
        is_yaml = path.suffix.lower() in files.YAML and not path.name.startswith(".")
        return is_yaml and files.has_keys_of_a_spec(self._content(path))

    def _naming(self, path: Path, needed: bytes) -> list[Path]:
        """Returns the YAML files that have the word `needed`, and name a file or lead to it."""
        root = self.root_of(path)
        if root not in self._listings:
            found = files.yaml_files(root)
            self._listings[root] = [one for one in found if one.resolve().is_relative_to(root)]
        own = (one for one in self.texts if one.suffix in files.YAML and one.is_relative_to(root))
        contents = {one: self._content(one) for one in (*self._listings[root], *own)}
        reached = [path]
        for target in reached:
            name = target.stem.encode("utf-8", "replace")
            reached += (
                one
                for one, data in contents.items()
                if one not in reached and needed in data and name in data
            )
        return reached[1:]

    def _content(self, path: Path) -> bytes:
        with suppress(SpecError):
            if path in self.texts or path.is_file():
                return self.bytes_of(path).replace(b"\0", b"")
        # An open file that is too large to read is still a spec, so that it gets that error.
        return b"ruleset:" if "ruleset:" in self.texts.get(path, "")[:10_000] else b""


def _stamps(analysis: Analysis) -> list[object]:
    """Returns values that change when any of the spec's files does, on disk."""
    return [
        (s.st_mtime_ns, s.st_size) for s in map(os.stat, filter(os.path.isfile, analysis.files))
    ]
