"""Shares the runs of a batch among the workers of a Dask cluster."""

import hashlib
import logging
import sys
import time
import warnings
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

import interpreter
import ruleset
from ruleset.diagnostics import RulesetError, printable
from ruleset.lab.measure.tally import Results
from ruleset.lab.run.plan import Job, Task, perform
from ruleset.lab.run.workers import AHEAD, keeps_dying

CONNECT_SECONDS = 4
FIRST_WORKER_SECONDS = 5
NEW_WORKER_SECONDS = 60  # once all have gone
OURS = (ruleset, interpreter)


@cache
def fingerprint() -> str:
    """Returns a hash of Ruleset's source. Two checkouts can differ and share a version number."""
    digest = hashlib.sha256()
    for package in OURS:
        folder = Path(package.__file__ or "").parent
        for path in sorted([*folder.rglob("*.py"), *folder.rglob("*.lark")], key=Path.as_posix):
            digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:12]


def _perform_as(version: str, packed: bytes, start: int, stop: int) -> Results:
    """Plays a run on a worker. It checks the version, as the worker may have only just joined."""
    if version != fingerprint():
        raise _other_version("a worker that has just joined", fingerprint(), version)
    results: Results = perform(packed, range(start, stop))
    return results


def _other_version(who: str, theirs: object, ours: str) -> RulesetError:
    has = f"another version of Ruleset ({theirs}, not {ours})"
    if not isinstance(theirs, str):
        has = f"no Ruleset, or another version ({theirs!r:.200})"
    return RulesetError(
        printable(f"error: {who} has {has}; install this one there, and restart it")
    )


@contextmanager
def connected(address: str) -> Iterator["Cluster"]:
    """Connects to a Dask scheduler, and disconnects at the end. Raises `RulesetError`."""
    try:
        import distributed
    except ImportError:
        message = "`--scheduler` needs Dask; in Ruleset's folder, run `pip install '.[cluster]'`"
        raise RulesetError(f"error: {message}") from None
    # Dask would log tracebacks for failures that are reported here as errors.
    logging.disable(logging.CRITICAL)
    warnings.filterwarnings("ignore", category=distributed.versions.VersionMismatchWarning)
    library: Any = distributed
    try:
        client = library.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except Exception as error:
        cause = error if isinstance(error, ValueError) else "nothing answers there as one"
        message = f"error: the Dask scheduler at {address} cannot be reached: {cause}"
        raise RulesetError(printable(message)) from None
    try:
        yield Cluster(client, printable(address))
    finally:
        with suppress(Exception):
            client.close(timeout=1)


class Cluster:
    def __init__(self, client: Any, address: str) -> None:
        self._client, self._address = client, address
        with self._explaining():
            self.size = self._threads(FIRST_WORKER_SECONDS)
            versions = client.run(fingerprint, on_error="return")
        for worker, version in versions.items():
            if version != fingerprint():
                raise _other_version(f"the worker {worker}", version, fingerprint())

    def pack(self, plan: Job) -> bytes:
        """Pickles a plan, with the code of the user's bots and of the local modules they import."""
        import cloudpickle

        for name, module in list(sys.modules.items()):
            path = Path(getattr(module, "__file__", None) or "/")
            installed = path.is_relative_to(sys.base_prefix) or "site-packages" in path.parts
            ours = name.partition(".")[0] in ("ruleset", "interpreter", "__main__")
            if (
                path.is_relative_to(Path.cwd())
                and not (installed or ours)
                and name == module.__name__
            ):
                cloudpickle.register_pickle_by_value(module)
        try:
            return bytes(cloudpickle.dumps(plan))
        except Exception as error:
            message = f"error: your bot cannot be sent to the workers: {error}"
            raise RulesetError(printable(message)) from None

    def map(self, tasks: Iterable[Task]) -> Generator[Results, None, None]:
        waiting: deque[tuple[Any, range]] = deque()
        with self._explaining():
            for packed, run in tasks:
                args = fingerprint(), packed, run.start, run.stop
                waiting.append((self._client.submit(_perform_as, *args, pure=False), run))
                if len(waiting) > AHEAD * self.size:
                    yield self._answer(*waiting.popleft())
            while waiting:
                yield self._answer(*waiting.popleft())

    def _answer(self, future: Any, run: range) -> Results:
        from distributed import KilledWorker

        while True:
            try:
                results: Results = future.result(timeout=1)
                return results
            except KilledWorker:
                raise keeps_dying(run) from None
            except TimeoutError:
                self._threads(NEW_WORKER_SECONDS)

    def _threads(self, patience: float) -> int:
        """Returns how many threads the workers have, waiting `patience` seconds for a first one."""
        began = time.monotonic()
        while not (threads := sum(self._client.nthreads().values())):
            if time.monotonic() - began > patience:
                raise RulesetError(
                    f"error: the Dask scheduler at {self._address} has no workers; "
                    f"start some with `dask worker {self._address}`"
                )
            time.sleep(0.2)
        return int(threads)

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        """Turns Dask's exceptions into errors that say what to do."""
        from concurrent.futures import CancelledError

        try:
            yield
        except RulesetError:
            raise
        except (OSError, CancelledError):
            raise RulesetError(f"error: the Dask scheduler at {self._address} is gone") from None
        except Exception as error:
            raise RulesetError(
                printable(f"error: the cluster at {self._address} failed: {error!r:.300}")
                + "; its scheduler and workers all need this version of Ruleset"
            ) from None
