"""Shares chunks of a batch among processes."""

import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

from ruleset.diagnostics import RulesetError

T = TypeVar("T")

_work: Callable[[range], Any]


def share_out(work: Callable[[range], T], chunks: Iterable[range], jobs: int) -> Iterator[T]:
    """Results come in the order of the chunks. Only a few are under way at once."""
    from concurrent.futures import Future, ProcessPoolExecutor
    from concurrent.futures.process import BrokenProcessPool
    from multiprocessing import active_children

    others = set(active_children())
    pool = ProcessPoolExecutor(jobs, initializer=_begin, initargs=(work,))
    waiting: deque[Future[T]] = deque()
    try:
        for chunk in chunks:
            waiting.append(pool.submit(_do, chunk))
            if len(waiting) > 4 * jobs:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    except BrokenProcessPool:
        raise RulesetError("a worker process died; try again with fewer `--jobs`") from None
    except BaseException:
        # Shutting down would wait for the chunks that are under way.
        for worker in set(active_children()) - others:
            worker.terminate()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def _begin(work: Callable[[range], Any]) -> None:
    global _work
    _work = work
    # Ctrl-C reaches the whole group. The worker ends quietly, and the parent reports it.
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def _do(chunk: range) -> Any:
    return _work(chunk)
