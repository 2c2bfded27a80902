"""Shares the runs of a batch among processes.

Each worker has a pipe of its own. The standard pool shares one, so a worker that is killed in the
middle of an answer can leave it waiting for ever.
"""

import pickle
import signal
from collections import Counter, deque
from collections.abc import Generator, Iterable
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Protocol

from ruleset.diagnostics import RulesetError
from ruleset.lab.measure.tally import Results
from ruleset.lab.run.plan import Job, Task, perform

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

MOST_DEATHS = 3  # of workers on one run, whose games are then the likely cause
AHEAD = 4  # how many finished runs for each worker may wait for an earlier run
MOST_WAITED_FOR = 60  # Windows can wait for at most 63 pipes at once
POLL_SECONDS = 0.005


class Workers(Protocol):
    size: int

    def pack(self, plan: Job) -> bytes: ...

    def map(self, tasks: Iterable[Task]) -> Generator[Results, None, None]:
        """Yields each task's results in order. If a worker dies, another takes over its task."""


def keeps_dying(run: range) -> RulesetError:
    return RulesetError(
        f"error: worker after worker died while playing games {run.start:,} to {run[-1]:,}; "
        "they may have run out of memory, or a bot of your own may have crashed"
    )


class Processes:
    def __init__(self, size: int) -> None:
        self.size = size

    def pack(self, plan: Job) -> bytes:
        return pickle.dumps(plan)

    def map(self, tasks: Iterable[Task]) -> Generator[Any, None, None]:
        fresh, again = enumerate(tasks), deque[tuple[int, Task]]()
        workers: list[_Worker] = []
        answers: dict[int, object] = {}
        deaths, due = Counter[int](), 0

        def next_job() -> tuple[int, Task] | None:
            if again:
                return again.popleft()
            return next(fresh, None) if len(answers) < AHEAD * self.size else None

        try:
            while True:
                while sum(bool(w.job) for w in workers) < self.size and (job := next_job()):
                    if all(worker.job for worker in workers):
                        workers.append(_Worker())
                    next(worker for worker in workers if not worker.job).begin(job)
                if due in answers:
                    if isinstance(answer := answers.pop(due), Exception):
                        raise answer
                    yield answer
                    due += 1
                    continue
                if not (busy := {w.pipe: (w, w.job) for w in workers if w.job}):
                    return
                ready = _wait_for_any(list(busy))
                for worker, (number, task) in (busy[pipe] for pipe in busy if pipe in ready):
                    try:
                        answers[number], worker.job = worker.pipe.recv(), None
                    except (EOFError, OSError):
                        workers.remove(worker)
                        worker.end()
                        again.append((number, task))
                        deaths[number] += 1
                        if deaths[number] == MOST_DEATHS:
                            raise keeps_dying(task.run) from None
        finally:
            for worker in workers:
                worker.end()


def _wait_for_any(pipes: list["Connection"]) -> list[object]:
    """Waits, and returns the pipes that have an answer or whose worker has died."""
    from multiprocessing.connection import wait

    groups = [pipes[at : at + MOST_WAITED_FOR] for at in range(0, len(pipes), MOST_WAITED_FOR)]
    timeout = POLL_SECONDS if len(groups) > 1 else None
    while True:
        if ready := [pipe for group in groups for pipe in wait(group, timeout)]:
            return [*ready]


class _Worker:
    def __init__(self) -> None:
        from multiprocessing import Pipe, Process

        self.job: tuple[int, Task] | None = None
        self.pipe, theirs = Pipe()
        self._process = Process(target=_serve, args=(theirs, self.pipe))
        self._process.start()
        theirs.close()

    def begin(self, job: tuple[int, Task]) -> None:
        self.job = job
        with suppress(OSError):  # a dead worker is noticed when its answer is read
            self.pipe.send(job[1])

    def end(self) -> None:
        self._process.kill()
        self._process.join()
        self.pipe.close()


def _serve(pipe: "Connection", parents: "Connection") -> None:
    # Ctrl-C reaches every process, and the parent handles it. If the parent dies, the pipe closes.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    parents.close()
    with suppress(EOFError, OSError):
        while True:
            task = pipe.recv()
            try:
                answer = perform(*task)
            except Exception as error:
                answer = error
            pipe.send(answer)
