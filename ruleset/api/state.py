"""A game in progress."""

import operator
import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

from interpreter.backends import Named
from interpreter.decode import views
from interpreter.decode.events import Event, read_events
from interpreter.decode.explain import Refusal, why_illegal
from interpreter.decode.moves import JOIN, Move
from interpreter.decode.phrasing import Wording
from interpreter.errors import Fault
from interpreter.execute.machine import APPLY
from interpreter.ir import NONE
from interpreter.ir.program import Position, Site
from ruleset.diagnostics import Diagnostic, IllegalMove, PlayError, printable
from ruleset.spec.text.names import fold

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


def diagnostic_of(site: Site) -> Diagnostic:
    file, line, column, code, message, source, width = site
    return Diagnostic(file, line, column, code, message, "error", source, width)


def play_error(fault: Fault, seed: int, moves: Sequence[str]) -> PlayError:
    return PlayError(diagnostic_of(fault.site), seed, moves)


def fault_in(error: PlayError) -> Fault | None:
    """What the engine raised, which has the state as it was left."""
    return error.__context__ if isinstance(error.__context__, Fault) else None


# The past is a chain of (step before, move, events), which copies of a state share.
_Step: TypeAlias = "tuple[_Step | None, Move | None, Sequence[int]]"


class State:
    """Seats count from 0. Until it is over, a state waits for one player, who has a legal move."""

    def __init__(
        self, game: "Game", seed: int, now: "Position | Named", watch: bool = False
    ) -> None:
        self.game = game
        self.seed = seed
        self._now: Named = now if len(now) == 4 else (*now, None)
        self._watch = watch
        self._past: _Step = None, None, now[2]
        self._moves: list[Move] | None = None

    @property
    def _position(self) -> Position:
        return Position(*self._now[:3])

    def __repr__(self) -> str:
        now = "over" if self.player is None else f"P{self.player + 1} to decide"
        return f"<State of {self.game.name!r}: {now}>"

    def __getstate__(self) -> dict[str, Any]:
        # Pickle would recurse down the chain, which can be as long as a game.
        return {**vars(self), "_past": [step[1:] for step in self._steps()]}

    def __setstate__(self, data: dict[str, Any]) -> None:
        past: _Step | None = None
        for move, events in data["_past"]:
            past = past, move, events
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
        seat = self._now[0][self.game._player]
        return None if seat == NONE else seat

    @property
    def over(self) -> bool:
        return not self._now[1]

    @property
    def scores(self) -> list[int]:
        return views.by_seat(self.game.program, self._now[0], "score")

    @property
    def winners(self) -> list[int]:
        return views.winners(self.game.program, self._now[0])

    @property
    def ended_by(self) -> str | None:
        return views.ending(self.game.program, self._now[0])

    @property
    def ranks(self) -> dict[str, list[int]]:
        """Each entry of `end.rank`, by seat. It is empty until the game is over."""
        return views.ranks(self.game.program, self._now[0]) if self.over else {}

    @property
    def history(self) -> list[Move]:
        return [move for _, move, _ in self._steps() if move]

    def moves(self) -> list[Move]:
        moves = self._moves
        if moves is None:
            slots, codes, _, plain = self._now
            moves = self._moves = self.game._namer.names(slots, codes, plain)
        return moves[:]

    def play(self, move: Move | str) -> None:
        """Raises `IllegalMove` or `PlayError`, and then the state is as it was."""
        game, now = self.game, self._now
        namer = game._namer
        if not isinstance(move, Move) or (code := namer.codes.get(move, NONE)) not in now[1]:
            move, code = self._look_up(move)
        try:
            now = game._machine.follow(APPLY, now[0], code, self._watch, namer.plain)
        except Fault as fault:
            raise self._error(fault, move) from None
        self._now, self._moves = now, now[3] if namer.always_plain else None
        self._past = self._past, move, now[2]

    def why_illegal(self, move: Move | str) -> str | None:
        """The rule that refuses a move, or None if it is legal."""
        return None if self._find(move) else self._refusal(move, Wording(self.game.program)).text

    def eval(self, expression: str) -> Any:
        """Any expression of the language. It sees everything, and `me` is whoever decides."""
        try:
            return self.game._evaluator(str(expression), not self.over)(self._now[0])
        except Fault as fault:
            raise self._error(fault) from None

    def view(self, seat: int) -> dict[str, Any]:
        """What one seat knows, as data that is ready for JSON."""
        return views.Viewer(self.game.program, self._now[0], self._seat(seat)).view()

    def snapshot(self) -> dict[str, Any]:
        """A view with nothing hidden."""
        return views.Viewer(self.game.program, self._now[0], None).view()

    def log(self, seat: int | None = None, since: int = 0) -> list[Event]:
        """What has happened, as a seat saw it or with nothing hidden.

        `since=n` leaves out all that came before the nth move.
        """
        seat = None if seat is None else self._seat(seat)
        steps = self._steps()[since:]
        return [e for *_, words in steps for e in read_events(self.game.program, words, seat)]

    def resample(self, seat: int, seed: int | None = None) -> "State":
        """A random state that looks the same to the seat. It has no history, and new draws."""
        seed = fresh_seed() if seed is None else check_seed(seed)
        try:
            guess = self.game._machine.resample(self._now[0], self._seat(seat), seed)
        except Fault as fault:
            raise self._error(fault) from None
        return State(self.game, seed, guess, self._watch)

    def _refusal(self, move: Move | str, wording: Wording) -> Refusal:
        words = fold(str(move)).split()
        try:
            return why_illegal(self.game._machine, self._now[0], words, self.moves(), fold, wording)
        except Fault as fault:
            return Refusal(fault.site.message)

    def _look_up(self, move: Move | str) -> tuple[Move, int]:
        moves = self._moves or self.moves()
        try:
            index = moves.index(move)  # type: ignore[arg-type]
        except ValueError:
            if (legal := self._find(move)) is None:
                message = printable(f"`{move}` cannot be played: {self.why_illegal(move)}")
                raise IllegalMove(message) from None
            index = moves.index(legal)
        return moves[index], self._now[1][index]

    def _find(self, move: Move | str) -> Move | None:
        if not isinstance(move, Move):
            action, *picks = str(move).split() or [""]
            move = Move(action, tuple(picks))
        moves = self.moves()
        if move in moves:
            return move
        wanted = comparable(move)
        return next((legal for legal in moves if comparable(legal) == wanted), None)

    def _steps(self) -> list[_Step]:
        steps = [self._past]
        while before := steps[-1][0]:
            steps.append(before)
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
        stuck._past = before._past, before._find(error.moves[-1]), fault.events
    return stuck
