"""Lets bots think on threads of their own, so that a slow one holds up nobody."""

import asyncio
import threading
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import TypeVar
from weakref import WeakKeyDictionary

from interpreter.choosers import Searcher
from ruleset.api import Game, Move, State
from ruleset.bots import Bots

WAIT_SECONDS = 1.0  # for another table's searcher, which is about what compiling a new one takes

T = TypeVar("T")

_idle: WeakKeyDictionary[Game, SimpleQueue[Searcher]] = WeakKeyDictionary()


async def think(bots: Bots, state: State) -> Move:
    """A searcher does one search at a time, so a bot borrows one that is idle."""
    game = bots.game
    if game not in _idle:
        _idle[game] = SimpleQueue()
        _idle[game].put(game._searcher)
    idle = _idle[game]

    def choose() -> Move:
        if bots._names[state.player or 0].kind not in ("greedy", "mcts"):
            return bots.choose(state)
        try:
            searcher = idle.get(timeout=WAIT_SECONDS)
        except Empty:
            searcher = Searcher(game.program, game.engine)
            searcher.hasty = game._searcher.hasty
        try:
            bots._searcher = searcher
            return bots.choose(state)
        finally:
            idle.put(searcher)

    return await _on_a_thread(choose)


def _on_a_thread(work: Callable[[], T]) -> "asyncio.Future[T]":
    """A pool's threads would be used up by slow bots, and waited for on Ctrl-C."""
    loop = asyncio.get_running_loop()
    future: asyncio.Future[T] = loop.create_future()

    def settle(give: Callable[..., object], outcome: object) -> None:
        with suppress(RuntimeError):  # the server has stopped
            loop.call_soon_threadsafe(lambda: future.done() or give(outcome))

    def run() -> None:
        try:
            settle(future.set_result, work())
        except Exception as error:
            settle(future.set_exception, error)

    threading.Thread(target=run, daemon=True).start()
    return future
