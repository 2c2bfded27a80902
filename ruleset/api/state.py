"""A game in progress."""

import operator
import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from interpreter import views
from interpreter.errors import Fault
from interpreter.events import Event, read_events
from interpreter.explain import why_illegal
from interpreter.ir import NONE
from interpreter.machine import Position
from interpreter.moves import JOIN, Move
from ruleset.diagnostics import Diagnostic, IllegalMove, PlayError, printable
from ruleset.spec.names import fold

if TYPE_CHECKING:
    from ruleset.api.game import Game

MAX_SEED = 2**64 - 1


def fresh_seed() -> int:
    """Short enough to type, for playing the same game again."""
    return int.from_bytes(os.urandom(8)) % 1_000_000_000


def check_seed(seed: int) -> int:
    if not 0 <= operator.index(seed) <= MAX_SEED:
        raise ValueError(f"a seed is a whole number from 0 to {MAX_SEED}, not {seed}")
    return operator.index(seed)


def comparable(move: Move | str) -> tuple[tuple[str, ...], ...]:
    """The same however a move's names are spelt and its subsets are ordered."""
    return tuple(tuple(sorted(word.split(JOIN))) for word in fold(str(move)).split())


def play_error(fault: Fault, seed: int, moves: Sequence[str]) -> PlayError:
    file, line, column, code, message, source, width = fault.site
    return PlayError(
        Diagnostic(file, line, column, code, message, "error", source, width), seed, moves
    )


def fault_in(error: PlayError) -> Fault | None:
    """What the engine raised, which has the state as it was left."""
    return error.__context__ if isinstance(error.__context__, Fault) else None


class _Step(NamedTuple):
    """The past is a chain of these, which copies of a state share."""

    before: "_Step | None"
    move: Move | None
    events: Sequence[int]


class State:
    """Seats count from 0. Until it is over, a state waits for one player, who has a legal move."""

    def __init__(self, game: "Game", seed: int, position: Position, watch: bool = False) -> None:
        self.game = game
        self.seed = seed
        self._position = position
        self._watch = watch
        self._past = _Step(None, None, position.events)
        self._legal: dict[Move, int] | None = None

    def __repr__(self) -> str:
        now = "over" if self.player is None else f"P{self.player + 1} to decide"
        return f"<State of {self.game.name!r}: {now}>"

    def __getstate__(self) -> dict[str, Any]:
        # Pickle would recurse down the chain, which can be as long as a game.
        return {**vars(self), "_past": [step[1:] for step in self._steps()]}

    def __setstate__(self, data: dict[str, Any]) -> None:
        past = None
        for move, events in data["_past"]:
            past = _Step(past, move, events)
        vars(self).update(data, _past=past)

    def copy(self) -> "State":
        """An independent state. Its future draws are the same as this one's."""
        twin = State.__new__(State)
        vars(twin).update(vars(self))
        return twin

    __copy__ = copy

    def __deepcopy__(self, memo: dict[int, Any]) -> "State":
        return self.copy()

    @property
    def player(self) -> int | None:
        """The seat that decides, or None once the game is over."""
        seat = self.game.program.read(self._position.slots, "player")
        return None if seat == NONE else seat

    @property
    def over(self) -> bool:
        return not self._position.codes

    @property
    def scores(self) -> list[int]:
        return views.by_seat(self.game.program, self._position.slots, "score")

    @property
    def winners(self) -> list[int]:
        return views.winners(self.game.program, self._position.slots)

    @property
    def ended_by(self) -> str | None:
        return views.ending(self.game.program, self._position.slots)

    @property
    def ranks(self) -> dict[str, list[int]]:
        """Each entry of `end.rank`, by seat. It is empty until the game is over."""
        return views.ranks(self.game.program, self._position.slots) if self.over else {}

    @property
    def history(self) -> list[Move]:
        return [step.move for step in self._steps() if step.move]

    def moves(self) -> list[Move]:
        return list(self._codes())

    def play(self, move: Move | str) -> None:
        """Raises `IllegalMove` or `PlayError`, and then the state is as it was."""
        legal = self._find(move)
        if legal is None:
            raise IllegalMove(printable(f"`{move}` cannot be played: {self.why_illegal(move)}"))
        try:
            after = self.game._machine.apply(
                self._position.slots, self._codes()[legal], self._watch
            )
        except Fault as fault:
            raise self._error(fault, legal) from None
        self._position, self._legal = after, None
        self._past = _Step(self._past, legal, after.events)

    def why_illegal(self, move: Move | str) -> str | None:
        """The rule that refuses a move, or None if it is legal."""
        if self._find(move):
            return None
        words = fold(str(move)).split()
        try:
            return why_illegal(self.game._machine, self._position.slots, words, self.moves(), fold)
        except Fault as fault:
            return fault.site.message

    def eval(self, expression: str) -> Any:
        """Any expression of the language. It sees everything, and `me` is whoever decides."""
        try:
            return self.game._evaluator(str(expression), not self.over)(self._position.slots)
        except Fault as fault:
            raise self._error(fault) from None

    def view(self, seat: int) -> dict[str, Any]:
        """What one seat knows, as data that is ready for JSON."""
        return views.Viewer(self.game.program, self._position.slots, self._seat(seat)).view()

    def snapshot(self) -> dict[str, Any]:
        """A view with nothing hidden."""
        return views.Viewer(self.game.program, self._position.slots, None).view()

    def log(self, seat: int | None = None, since: int = 0) -> list[Event]:
        """What has happened, as a seat saw it or with nothing hidden.

        `since=n` leaves out all that came before the nth move.
        """
        seat = None if seat is None else self._seat(seat)
        steps = self._steps()[since:]
        return [e for step in steps for e in read_events(self.game.program, step.events, seat)]

    def resample(self, seat: int, seed: int | None = None) -> "State":
        """A random state that looks the same to the seat. It has no history, and new draws."""
        seed = fresh_seed() if seed is None else check_seed(seed)
        try:
            guess = self.game._machine.resample(self._position.slots, self._seat(seat), seed)
        except Fault as fault:
            raise self._error(fault) from None
        return State(self.game, seed, guess, self._watch)

    def _codes(self) -> dict[Move, int]:
        if self._legal is None:
            slots, codes, _ = self._position
            self._legal = dict(zip(self.game._namer.names(slots, codes), codes, strict=True))
        return self._legal

    def _find(self, move: Move | str) -> Move | None:
        if not isinstance(move, Move):
            action, *picks = str(move).split() or [""]
            move = Move(action, tuple(picks))
        if move in self._codes():
            return move
        wanted = comparable(move)
        return next((legal for legal in self._codes() if comparable(legal) == wanted), None)

    def _steps(self) -> list[_Step]:
        steps = [self._past]
        while steps[-1].before:
            steps.append(steps[-1].before)
        return steps[::-1]

    def _seat(self, seat: int) -> int:
        if seat not in range(self.game.players):
            raise ValueError(f"the seats are 0 to {self.game.players - 1}, not {seat!r}")
        return int(seat)

    def _error(self, fault: Fault, *more: Move) -> PlayError:
        return play_error(fault, self.seed, [str(move) for move in (*self.history, *more)])


def stuck_state(game: "Game", before: State | None, error: PlayError) -> State | None:
    """The position in which a player had no move, if that is the error. It is only to look at."""
    fault = fault_in(error)
    if not (fault and fault.slots and fault.site.code == "stuck"):
        return None
    stuck = State(game, error.seed, Position(fault.slots, [], fault.events))
    if before:
        stuck._past = _Step(before._past, before._find(error.moves[-1]), fault.events)
    return stuck
