"""Loads a user's own bot, and asks it for moves."""

import os
import random
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import interpreter
import ruleset
from interpreter.execute import seeds
from ruleset.api import Event, Move, State
from ruleset.bots.names import BotError
from ruleset.diagnostics import printable, suggestion

RULESET_FOLDERS = tuple(
    str(Path(package.__file__ or "").parent) + os.sep for package in (ruleset, interpreter)
)


class Decision:
    """What a user's bot is given to choose by. Nothing in it shows what the seat cannot see."""

    def __init__(self, state: State, seat: int, seed: int, moves: list[Move] | None = None) -> None:
        self.seat = seat
        self.moves = moves or state.moves()
        self.__state, self.__seed, self.__samples = state.copy(), seed, 0

    @cached_property
    def view(self) -> dict[str, Any]:
        return self.__state.view(self.seat)

    @cached_property
    def log(self) -> list[Event]:
        return self.__state.log(self.seat)

    @cached_property
    def random(self) -> random.Random:
        """A random generator for the bot. It is seeded, so that a game can be played again."""
        return random.Random(self.__seed)

    def sample(self) -> State:
        """Returns a random state that looks the same to the seat. Each call draws anew."""
        self.__samples += 1
        return self.__state.resample(self.seat, seeds.batch_seed(self.__seed, self.__samples))


def find(name: str) -> Callable[[], Any]:
    """Imports the class that `package.module:Class` names. Raises `BotError`.

    It also looks in the working folder, but only after the installed packages.
    """
    path, _, attribute = name.partition(":")
    if os.getcwd() not in sys.path:
        sys.path.append(os.getcwd())
    top = path.partition(".")[0]
    mine, first = Path(f"{top}.py").resolve(), getattr(_installed(top), "origin", None)
    if mine.is_file() and first and Path(first).resolve() != mine:
        raise BotError(printable(f"{top}.py is hidden by another `{top}` ({first}); rename it"))
    with _user_code(name, "cannot be loaded"):
        module = import_module(path)
    found = getattr(module, attribute, None)
    if not isinstance(found, type):
        classes = [key for key, value in vars(module).items() if isinstance(value, type)]
        hint = suggestion(attribute, classes, "it has")
        where = getattr(module, "__file__", None) or path
        raise BotError(printable(f"there is no class `{attribute}` in {where}{hint}"))
    if not callable(getattr(found, "choose", None)):
        raise BotError(f"the bot `{name}` needs a method `choose(self, decision)`")
    return found


def _installed(top: str) -> object:
    try:
        return find_spec(top)
    except (ImportError, ValueError):
        return None


class OwnBot:
    """One instance of a user's bot, which plays one seat of one game."""

    def __init__(self, name: str, make: Callable[[], Any]) -> None:
        self._name = name
        self._last: State | None = None  # the state in which it last chose
        with _user_code(name, "cannot be made"):
            self._bot = make()

    def is_playing(self, state: State) -> bool:
        """Whether the state is the one that it last chose in, or comes later in that game."""
        return self._last is None or state.continues(self._last)

    def choose(self, state: State, seat: int, moves: list[Move]) -> Move:
        """Asks the bot for its move. `moves` are those that it is offered."""
        self._last = state.copy()
        decisions = state.game.program.read(state.slots, "decisions")
        when = f"as P{seat + 1} at move {decisions + 1} of seed {state.seed}"
        decision = Decision(state, seat, seeds.decision_seed(state.seed, decisions), moves)
        with _user_code(self._name, f"failed {when}"):
            answer = self._bot.choose(decision)
        if not isinstance(answer, Move | str):
            cause = f"`choose` must return one of `decision.moves`, not {answer!r:.60}"
        elif (move := state.find_legal(answer)) is None:
            cause = f"`{answer}` cannot be played: {state.why_illegal(answer)}"
        else:
            return move
        raise BotError(printable(f"the bot `{self._name}` failed {when}: {cause}"))


@contextmanager
def _user_code(name: str, what: str) -> Iterator[None]:
    """Turns whatever the user's code raises into a `BotError` that points at its line."""
    try:
        yield
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        in_user_code = [
            f
            for f in frames
            if not f.filename.startswith(RULESET_FOLDERS) and _is_user_file(f.filename)
        ]
        place = f"{in_user_code[-1].filename}:{in_user_code[-1].lineno}: " if in_user_code else ""
        cause = f"{type(error).__name__}: {error}".removesuffix(": ")
        if isinstance(error, SyntaxError) and error.filename:
            place, cause = f"{error.filename}:{error.lineno}: ", f"SyntaxError: {error.msg}"
        lines = f"{place}the bot `{name}` {what}: {cause}".splitlines()
        raise BotError("\n".join(map(printable, lines))) from error


def _is_user_file(file: str) -> bool:
    standard = file.startswith(os.path.dirname(os.__file__)) and "site-packages" not in file
    return not standard and not file.startswith("<")
