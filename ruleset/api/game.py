"""`Game` and `State`, the public faces of `CompiledGame` and `Playthrough`.

Each refers to the other, so they share a module.
"""

import os
from collections.abc import Mapping
from typing import Any

from interpreter.backends import Named
from interpreter.decode import views
from interpreter.decode.events import Event, read_events
from interpreter.errors import Fault
from interpreter.execute.runner import Engine
from interpreter.ir.program import Position
from ruleset.engine.compiled import CompiledGame
from ruleset.engine.playthrough import Playthrough
from ruleset.engine.seeds import given_or_fresh
from ruleset.spec.load import files
from ruleset.spec.load.document import Document
from ruleset.spec.text.source import Text


def load(
    spec: str | os.PathLike[str],
    players: int | None = None,
    params: Mapping[str, object] | None = None,
    engine: Engine = "auto",
) -> "Game":
    """Reads a YAML file, or a bundled game by name. Raises `SpecError`."""
    return Game(files.read(files.locate(spec)), players, params or {}, engine)


class Game:
    """A spec, compiled for one number of players and one choice of params.

    `compiled` is for Ruleset's own packages, and may change in any version.
    """

    def __init__(
        self,
        document: Document,
        players: int | Text | None,
        params: Mapping[str, object],
        engine: Engine,
    ) -> None:
        self._present(CompiledGame(document, players, params, engine))

    @classmethod
    def of(cls, compiled: CompiledGame) -> "Game":
        """Wraps a game that is already compiled, such as a `Probe`."""
        game = cls.__new__(cls)
        cls._present(game, compiled)
        return game

    def _present(self, compiled: CompiledGame) -> None:
        self.compiled = compiled
        self.name = compiled.name
        self.players = compiled.players
        self.player_counts = compiled.player_counts
        self.params = compiled.params
        self.engine = compiled.engine
        self.program = compiled.program

    def __repr__(self) -> str:
        return f"<Game {self.name!r} for {self.players} players>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Game.of, (self.compiled,)

    def start(
        self,
        seed: int | None = None,
        *,
        given: str | None = None,
        phase: str | None = None,
        watch: bool = False,
    ) -> "State":
        """Sets the game up and runs it to its first decision.

        To arrange a position, `given` is statements to run after the setup, and `phase` is where
        to begin. With `watch`, the log has a view of the game as each phase ends.
        """
        seed = given_or_fresh(seed)
        return State(self, seed, self.compiled.opening(seed, given, phase, watch), watch)


class State(Playthrough):
    """A game in progress. Until it is over, it waits for one player, who has a legal move.

    Seats count from 0. `over`, `player`, `moves`, `play`, `why_illegal`, `history` and `copy` are
    inherited, not forwarded, because a program that plays from Python calls them on every move.
    docs/python.md lists the members that are public.
    """

    def __init__(self, game: Game, seed: int, now: "Position | Named", watch: bool = False) -> None:
        super().__init__(game.compiled, seed, now, watch)
        self.game = game

    def __repr__(self) -> str:
        now = "over" if self.player is None else f"P{self.player + 1} to decide"
        return f"<State of {self.game.name!r}: {now}>"

    @property
    def scores(self) -> list[int]:
        return views.by_seat(self.game.program, self.slots, "score")

    @property
    def winners(self) -> list[int]:
        return views.winners(self.game.program, self.slots)

    @property
    def ended_by(self) -> str | None:
        return views.ending(self.game.program, self.slots)

    @property
    def ranks(self) -> dict[str, list[int]]:
        """Each entry of `end.rank`, by seat. It is empty until the game is over."""
        return views.ranks(self.game.program, self.slots) if self.over else {}

    def eval(self, expression: str) -> Any:
        """Evaluates an expression of the language.

        It sees everything, and `me` is whoever decides.
        """
        try:
            return self.compiled.evaluator(str(expression), not self.over)(self.slots)
        except Fault as fault:
            raise self.error_for(fault) from None

    def view(self, seat: int) -> dict[str, Any]:
        """Returns what one seat knows, as data that is ready for JSON."""
        return views.Viewer(self.game.program, self.slots, self._seat(seat)).view()

    def snapshot(self) -> dict[str, Any]:
        """Returns a view with nothing hidden."""
        return views.Viewer(self.game.program, self.slots, None).view()

    def log(self, seat: int | None = None, since: int = 0) -> list[Event]:
        """Returns what has happened, as a seat saw it or with nothing hidden.

        `since=n` leaves out all that came before the nth move.
        """
        seat = None if seat is None else self._seat(seat)
        steps = self.events_by_move()[since:]
        return [e for words in steps for e in read_events(self.game.program, words, seat)]

    def resample(self, seat: int, seed: int | None = None) -> "State":
        """Returns a random state that looks the same to the seat, with no history and new draws."""
        seed = given_or_fresh(seed)
        try:
            guess = self.compiled.machine.resample(self.slots, self._seat(seat), seed)
        except Fault as fault:
            raise self.error_for(fault) from None
        return State(self.game, seed, guess, self.watch)

    def _seat(self, seat: int) -> int:
        if seat not in range(self.game.players):
            raise ValueError(f"the seats are 0 to {self.game.players - 1}, not {seat!r}")
        return int(seat)
