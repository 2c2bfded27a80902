"""Keeps the editor's diagnostics up to date: those of reading, and those of tests and playouts."""

import asyncio
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from ruleset.diagnostics import Diagnostic, in_order
from ruleset.diagnostics.codes import Code
from ruleset.engine.probe import Probe
from ruleset.lsp.analysis import Analysis
from ruleset.lsp.background import JOBS
from ruleset.lsp.project import Project

PAUSE_SECONDS = 0.04  # A request for completion follows a keystroke within this, and goes first.


class Checks:
    """`publish` is given the project that was checked, a file, and all its diagnostics."""

    def __init__(self, publish: Callable[[Project, Path, list[Diagnostic]], None]) -> None:
        self._publish = publish
        self._project = Project({}, ())
        self._read: dict[Path, list[Diagnostic]] = {}  # by spec
        self._played: dict[Path, list[Diagnostic]] = {}
        self._files: dict[Path, list[Path]] = {}  # those of each spec
        self._shown: dict[Path, list[Diagnostic]] = {}  # by file
        self._changed: set[Path] = set()
        self._reading: asyncio.Task[None] | None = None
        self._playing: dict[Path, asyncio.Task[None]] = {}
        self.games: dict[Path, Probe] = {}  # each spec as it last compiled

    def changed(self, project: Project, file: Path) -> None:
        """Notes that a file was opened, edited or closed, or has changed on disk."""
        self._project = project
        self._changed.add(file)
        for spec in (spec for spec, own in self._files.items() if file in own):
            self._played.pop(spec, None)
            if playing := self._playing.pop(spec, None):
                playing.cancel()
        if not self._reading or self._reading.done():
            self._reading = asyncio.ensure_future(self._read_until_current())

    async def _read_until_current(self) -> None:
        while self._changed:
            await asyncio.sleep(PAUSE_SECONDS)
            project, changed = self._project, set(self._changed)
            analyses = await asyncio.to_thread(self._analyse, project, changed)
            if project is not self._project:
                continue
            self._changed -= changed
            for known in (self._read, self._played, self._files, self.games):
                for spec in known.keys() - analyses.keys():
                    del known[spec]
            for spec, result in analyses.items():
                if result:
                    analysis, self._read[spec] = result
                    self._files[spec] = analysis.files
                    self.games |= {spec: analysis.game} if analysis.game else {}
            self._show(changed)

    def _analyse(
        self, project: Project, changed: set[Path]
    ) -> dict[Path, tuple[Analysis, list[Diagnostic]] | None]:
        """Returns an entry for the spec of each open file, which is None if it has not changed."""
        found: dict[Path, tuple[Analysis, list[Diagnostic]] | None] = {}
        for spec in set(filter(None, map(project.home_of, project.texts))):
            has_errors = any(one.severity == "error" for one in self._read.get(spec, ()))
            if spec in self._files and changed.isdisjoint(self._files[spec]) and not has_errors:
                found[spec] = None
            else:
                found[spec] = (analysis := project.analysis(spec)), _diagnostics(analysis)
        return found

    def _show(self, also: set[Path]) -> None:
        by_file: dict[Path, list[Diagnostic]] = {}
        every = (one for own in (*self._read.values(), *self._played.values()) for one in own)
        for found in in_order(every):
            by_file.setdefault(Path(found.file), []).append(found)
        ours = {file for own in self._files.values() for file in own}
        for file in {*by_file, *self._shown, *(also & ours)}:
            if file in also or by_file.get(file) != self._shown.get(file):
                self._publish(self._project, file, by_file.get(file, []))
        self._shown = by_file

    def saved(self, project: Project, file: Path) -> None:
        self.changed(project, file)
        if spec := project.home_of(file):
            if playing := self._playing.get(spec):
                playing.cancel()
            self._playing[spec] = asyncio.ensure_future(self._play(project, spec))

    async def _play(self, project: Project, spec: Path) -> None:
        # `-P` keeps the project's own Python files from being imported.
        command = sys.executable, "-P", "-m", "ruleset.lsp.background"
        null, pipe = asyncio.subprocess.DEVNULL, asyncio.subprocess.PIPE
        for job in JOBS if project.is_saved(spec) else ():
            process = await asyncio.create_subprocess_exec(
                *command, job, spec, cwd=project.root_of(spec), stdin=null, stdout=pipe
            )
            try:
                output, _ = await process.communicate()
            finally:
                with suppress(ProcessLookupError):
                    process.kill()
            if process.returncode == 0:
                found = _placed(project.analysis(spec), pickle.loads(output))
                self._played.setdefault(spec, []).extend(found)
                if not self._changed:
                    self._show(set())

    def stop(self) -> None:
        for task in self._playing.values():
            task.cancel()


def _diagnostics(analysis: Analysis) -> list[Diagnostic]:
    try:
        return _placed(analysis, analysis.diagnostics)
    except Exception as error:  # The old diagnostics must not stay, whatever has gone wrong.
        message = f"a fault in Ruleset itself ({error!r})"
        return [Diagnostic(str(analysis.path), 1, 1, Code.LIMIT, message)]


def _placed(analysis: Analysis, found: list[Diagnostic]) -> list[Diagnostic]:
    """Moves each diagnostic of a workbook, which no editor shows, to where the spec names it."""
    links = (
        {source.name: name for name, source in analysis.document.links} if analysis.document else {}
    )
    return [
        links[one.file].diagnostic(one.code, one.message)._replace(severity=one.severity)
        if one.cell and one.cell.tab and one.file in links
        else one
        for one in found
    ]
