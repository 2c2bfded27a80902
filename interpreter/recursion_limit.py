"""Raises Python's recursion limit while deeply nested code is being compiled or run.

Each level of nesting in a spec takes several Python frames in every pass over it, so a spec that is
within the language's limits can pass Python's default. The limit belongs to the whole process.
It is therefore raised only while such a pass is running, on any thread, and is then put back.
"""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

COMPILING = 10_000  # frames for a pass over the most deeply nested code
RUNNING = 250_000  # frames for the deepest recursion that a game can ask for

_lock = threading.Lock()
_users = 0
_original = 0


@contextmanager
def deep_recursion(frames: int = COMPILING) -> Iterator[None]:
    """Use it as a `with` statement or as a decorator."""
    global _users, _original
    with _lock:
        if not _users:
            _original = sys.getrecursionlimit()
        sys.setrecursionlimit(max(sys.getrecursionlimit(), _original + frames))
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if not _users:
                sys.setrecursionlimit(_original)
