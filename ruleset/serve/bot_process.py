"""Runs users' own bots in a separate process.

A thread would not do. A bot that makes many short calls into C retakes the GIL each time before a
waiting thread wakes, and a request can then wait for seconds.
"""

import multiprocessing
import os
import signal
import threading
from collections.abc import Sequence
from contextlib import suppress
from multiprocessing.connection import Connection

from ruleset.api import Game, State
from ruleset.bots import BotError, Bots
from ruleset.diagnostics import RulesetError


class BotProcess:
    """The process for one table's bots. It starts on first use, and makes one choice at a time."""

    def __init__(self, game: Game, names: Sequence[str]) -> None:
        self._lineup = game, list(names)
        self._pipe: Connection | None = None

    def choose(self, state: State) -> str:
        """Returns the deciding bot's move, as text. Raises `BotError`."""
        try:
            pipe = self._pipe or self._start()
            pipe.send((state.seed, [*map(str, state.history)]))
            answer = pipe.recv()
        except (EOFError, OSError):
            self.close()
            name = self._lineup[1][state.player or 0]
            raise BotError(f"the process of the bot `{name}` has stopped") from None
        if isinstance(answer, BotError):
            raise answer
        return str(answer)

    def close(self) -> None:
        """Closes the pipe, which makes the process end."""
        if self._pipe:
            self._pipe.close()
        self._pipe = None

    def _start(self) -> Connection:
        # A fork would copy the locks that the server's other threads hold.
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        with theirs:
            context.Process(target=_answer, args=(theirs, *self._lineup)).start()
        self._pipe = ours
        return ours


def _answer(pipe: Connection, game: Game, names: list[str]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the server too
    threading.Thread(target=_end_with_the_server, daemon=True).start()
    bots, state = None, None
    with suppress(EOFError, OSError):
        while True:
            seed, moves = pipe.recv()
            try:
                bots, state = bots or Bots(game, names), _caught_up(game, state, seed, moves)
                pipe.send(str(bots.choose(state)))
            except RulesetError as error:
                pipe.send(BotError(str(error)))


def _caught_up(game: Game, state: State | None, seed: int, moves: list[str]) -> State:
    """Returns the state after the moves, continuing from `state` if they extend it.

    A bot keeps its memory only while it is asked about one continuing state.
    """
    known = [*map(str, state.history)] if state else []
    if state is None or state.seed != seed or moves[: len(known)] != known:
        state, known = game.start(seed), []
    for move in moves[len(known) :]:
        state.play(move)
    return state


def _end_with_the_server() -> None:
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(0)
