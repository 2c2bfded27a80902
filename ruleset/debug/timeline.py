"""The moves of the game that is being debugged, and the place at which the user stands."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from interpreter.ir.program import Slots
from ruleset.api import State
from ruleset.debug.recording import Line, Locals, Step, TracedGame
from ruleset.diagnostics import IllegalMove, PlayError
from ruleset.engine.faults import fault_in
from ruleset.spec.model.cases import Case
from ruleset.testing.runner import opening_of

REMEMBERED_MOVES = 8


class Place(NamedTuple):
    """Before one step of a move, or with no `step` after the whole move. The setup is move 0."""

    move: int
    step: int | None = None


class Outcome(NamedTuple):
    """The position after a move, or the error that the move met and the state that it left."""

    state: State | None
    slots: Slots
    error: PlayError | IllegalMove | None = None


class Timeline:
    """`moves` may go on past the last of `outcomes`, which are worked out as they are needed.

    Past the last move, `choose` gives the next one, or None to stop there. With a `test`, the game
    begins in that test's position.
    """

    def __init__(
        self,
        traced: TracedGame,
        seed: int,
        moves: Sequence[str],
        choose: Callable[[State], str | None],
        test: Case | None = None,
    ) -> None:
        self.traced, self.game, self.seed = traced, traced.game, seed
        self.moves, self._choose, self.test = list(moves), choose, test
        self._outcomes: list[Outcome] = []
        self._computed_lines: frozenset[Line] = frozenset()
        self.steps = lru_cache(REMEMBERED_MOVES)(self._record)
        self.place = self.end_of(0)

    def outcome(self, move: int) -> Outcome:
        while len(self._outcomes) <= move:
            self._outcomes.append(self._play(len(self._outcomes)))
        return self._outcomes[move]

    def has_move(self, move: int) -> bool:
        """Whether the game goes on to this move. It may ask for the move to be chosen."""
        before = self.outcome(move - 1)
        if before.error or not before.state:
            return False
        if (
            move > len(self.moves)
            and not before.state.over
            and (chosen := self._choose(before.state))
        ):
            self.moves.append(chosen)
        return move <= len(self.moves)

    def _play(self, move: int) -> Outcome:
        before = self._outcomes[move - 1] if move else Outcome(None, self.game.program.initial)
        try:
            if state := before.state and before.state.copy():
                state.play(self.moves[move - 1])
            state = state or self._start()
        except IllegalMove as error:
            return Outcome(None, before.slots, error)
        except PlayError as error:
            fault = fault_in(error)
            return Outcome(None, fault and fault.slots or before.slots, error)
        return Outcome(state, state.slots)

    def _start(self) -> State:
        if self.test is None:
            return self.game.start(self.seed)
        return opening_of(self.traced, self.test, self.test.steps)

    def _record(self, move: int) -> list[Step]:
        self.outcome(move)
        with self.traced.recording(self.traced.lines_of_play(self._computed_lines)) as steps:
            error = self._play(move).error
        if isinstance(error, PlayError) and steps and steps[-1].line == error.diagnostic[:2]:
            return steps
        return [step for step in steps if not step.is_tried]

    def also_record(self, lines: frozenset[Line]) -> None:
        """Sets the lines that are recorded although they only work out a value."""
        move, step = self.place
        here = None if step is None else self.steps(move)[: step + 1]
        self._computed_lines = lines
        self.steps.cache_clear()
        if here:
            passed = sum(not one.point.is_computed for one in here)
            usual = [n for n, one in enumerate(self.steps(move)) if not one.point.is_computed]
            self.place = Place(move, usual[passed - 1] if passed else None)

    def end_of(self, move: int) -> Place:
        """A move that met a fault ends at its last line, where the locals can still be read."""
        steps = self.steps(move) if isinstance(self.outcome(move).error, PlayError) else []
        return Place(move, len(steps) - 1 if steps and not steps[-1].point.is_end else None)

    def step_at(self, place: Place) -> Step | None:
        return None if place.step is None else self.steps(place.move)[place.step]

    def slots_at(self, place: Place) -> Slots:
        return (self.step_at(place) or self.outcome(place.move)).slots

    @property
    def slots(self) -> Slots:
        return self.slots_at(self.place)

    @property
    def locals(self) -> Locals:
        step = self.step_at(self.place)
        return step.locals if step else {}

    @property
    def moves_made(self) -> int:
        """The number of the last move that has been played whole, or -1 during the setup."""
        move, step = self.place
        return move - (step is not None or self.outcome(move).error is not None)

    @property
    def state(self) -> State | None:
        """The position after that move."""
        return self.outcome(self.moves_made).state if self.moves_made >= 0 else None

    def later(self) -> Iterator[Place]:
        """Yields each place after the present one."""
        move, step = self.place
        if step is not None:
            yield from self._places(move)[step + 1 :]
        while self.has_move(move := move + 1):
            yield from self._places(move)

    def earlier(self) -> Iterator[Place]:
        """Yields each place before the present one, the nearest first."""
        move, step = self.place
        yield from reversed(self._places(move)[: -1 if step is None else step])
        for before in range(move - 1, -1, -1):
            yield from reversed(self._places(before))

    def _places(self, move: int) -> list[Place]:
        places = [Place(move, step) for step in range(len(self.steps(move)))]
        return places if self.end_of(move).step is not None else [*places, Place(move)]

    def branch(self, move: str) -> None:
        """Makes a move in place of all those that came after the last whole one."""
        made = self.moves_made
        self.moves[made:] = [move]
        del self._outcomes[made + 1 :]
        self.steps.cache_clear()
        self.place = self.end_of(made + 1)
