"""Runs jobs until the shapes that they exchange have stopped growing."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable

from ruleset.language.resolve.shapes import UNKNOWN, Shapes

Job = Callable[[], None]


class DataFlow:
    """A worklist. A job that has read a set of shapes is run again when that set grows."""

    def __init__(self) -> None:
        self._shapes: dict[Hashable, Shapes] = {}
        self._readers: dict[Hashable, dict[Job, None]] = defaultdict(dict)
        self._queue: deque[Job] = deque()
        self._queued: set[Job] = set()
        self._running: Job | None = None

    def enqueue(self, job: Job) -> None:
        if job not in self._queued:
            self._queued.add(job)
            self._queue.append(job)

    def run(self) -> None:
        while self._queue:
            self._running = job = self._queue.popleft()
            self._queued.remove(job)
            job()
        self._running = None

    def read(self, key: Hashable) -> Shapes:
        if self._running:
            self._readers[key][self._running] = None
        return self._shapes.get(key, UNKNOWN)

    def add(self, key: Hashable, shapes: Shapes) -> None:
        known = self._shapes.get(key, UNKNOWN)
        if not shapes <= known:
            self._shapes[key] = known | shapes
            for job in self._readers.pop(key, {}):
                self.enqueue(job)
