"""Lets bots think outside the event loop, so that a slow bot holds up no request."""

import asyncio
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import TypeVar
from weakref import WeakKeyDictionary

from interpreter.execute.choosers import Searcher
from ruleset.api import Game, Move, State
from ruleset.engine import policy
from ruleset.play.seats import bots_for
from ruleset.serve.bot_process import BotProcess

WAIT_SECONDS = 1.0  # for an idle searcher; compiling a new one takes about as long

T = TypeVar("T")

_idle: WeakKeyDictionary[Game, SimpleQueue[Searcher]] = WeakKeyDictionary()


class TableBots:
    """The bots of one table, under one version of the rules."""

    def __init__(self, game: Game, seats: Sequence[str]) -> None:
        self.game = game
        self._bots = bots_for(game, seats)
        self._own = BotProcess(game, self._bots.names)
        if game not in _idle:
            _idle[game] = SimpleQueue()
            _idle[game].put(game.compiled.searcher)

    async def choose(self, state: State) -> Move | str:
        return await _on_a_thread(lambda: self._choose(state))

    def close(self) -> None:
        self._own.close()

    def _choose(self, state: State) -> Move | str:
        game, bots, idle = self.game, self._bots, _idle[self.game]
        kind = bots.by_seat[state.player or 0].kind
        if kind == "own":
            return self._own.choose(state)
        if kind in ("random", "trained"):
            return bots.choose(state)
        # A searcher does one search at a time, so a bot borrows one that is idle.
        try:
            searcher = idle.get(timeout=WAIT_SECONDS)
        except Empty:
            searcher = policy.spare_searcher(game.compiled.searcher, game.engine)
        try:
            bots.searcher = searcher
            return bots.choose(state)
        finally:
            idle.put(searcher)


def _on_a_thread(work: Callable[[], T]) -> "asyncio.Future[T]":
    """Runs the work on a new daemon thread.

    A pool would not do, because slow bots would use up its threads and Ctrl-C would wait for them.
    """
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
