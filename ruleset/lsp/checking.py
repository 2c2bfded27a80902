"""Keeps the editor's diagnostics up to date: those of reading, and those of tests and playouts."""

import asyncio
import pickle
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from ruleset.diagnostics import Diagnostic, in_order
from ruleset.diagnostics.codes import Code
from ruleset.engine.probe import Probe
from ruleset.lsp.analysis import Analysis
from ruleset.lsp.background import JOBS
from ruleset.lsp.project import Project

PAUSE_SECONDS = 0.01  # A request for completion follows a keystroke within this, and goes first.
SLOW_SECONDS = 0.5  # A spec whose check takes longer than this gets its errors ahead of the rest.
IDLE_SECONDS = 0.25  # The rest waits this long, in case the typing goes on.

Check = Callable[[Analysis], list[Diagnostic]]


class Checks:
    """`publish` is given the project that was checked, a file, and all its diagnostics."""

    def __init__(self, publish: Callable[[Project, Path, list[Diagnostic]], None]) -> None:
        self._publish = publish
        self._project = Project({}, ())
        self._read: dict[Path, list[Diagnostic]] = {}  # by spec
        self._played: dict[Path, list[Diagnostic]] = {}
        self._files: dict[Path, list[Path]] = {}  # those of each spec
        self._shown: dict[Path, list[Diagnostic]] = {}  # by file
        self._seconds: dict[Path, float] = {}  # how long each spec's last whole check took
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
            specs = await asyncio.to_thread(self._specs, project, changed)
            for known in (self._read, self._played, self._files, self.games):
                for spec in known.keys() - specs.keys():
                    del known[spec]
            due = [analysis for analysis in specs.values() if analysis]
            self._files |= {analysis.path: analysis.files for analysis in due}
            slow = [one for one in due if self._seconds.get(one.path, 0) > SLOW_SECONDS]
            if slow and await self._check(project, slow, changed, self._errors_first):
                await asyncio.sleep(IDLE_SECONDS)
            if await self._check(project, due, changed, self._whole):
                self._changed -= changed

    def _specs(self, project: Project, changed: set[Path]) -> dict[Path, Analysis | None]:
        """Returns an entry for the spec of each open file, which is None if it has not changed."""
        found: dict[Path, Analysis | None] = {}
        for spec in set(filter(None, map(project.home_of, project.texts))):
            # An error may be about a file that was missing, and so is not among the spec's.
            has_errors = any(one.severity == "error" for one in self._read.get(spec, ()))
            is_same = spec in self._read and changed.isdisjoint(self._files[spec])
            found[spec] = None if is_same and not has_errors else project.analysis(spec)
        return found

    async def _check(
        self, project: Project, analyses: list[Analysis], changed: set[Path], check: Check
    ) -> bool:
        """Publishes what the check finds, unless the text has changed. Returns whether it did."""
        for analysis in analyses:
            if project is self._project:
                found = await asyncio.to_thread(_guarded, check, analysis)
                if analysis.game:
                    self.games[analysis.path] = analysis.game
                if project is self._project:
                    self._read[analysis.path] = found
        if project is self._project:
            self._show(changed)
        return project is self._project

    def _whole(self, analysis: Analysis) -> list[Diagnostic]:
        began, found = time.thread_time(), analysis.diagnostics
        if analysis.game:
            self._seconds[analysis.path] = time.thread_time() - began
        return found

    def _errors_first(self, analysis: Analysis) -> list[Diagnostic]:
        """Returns the new errors, with the old warnings whose lines are still as they were."""
        old = (one for one in self._read.get(analysis.path, ()) if one.severity != "error")
        kept = [one for one in old if one.source == self._project.line(one.file, one.line)]
        return [*analysis.errors_in_rules, *kept]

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


def _guarded(check: Check, analysis: Analysis) -> list[Diagnostic]:
    try:
        return _placed(analysis, check(analysis))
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
