"""A spec, compiled for one number of players and one choice of params."""

import os
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from textwrap import dedent
from typing import Any

from interpreter.backends import Backend
from interpreter.decode.moves import MoveNamer
from interpreter.decode.views import plain
from interpreter.errors import Fault
from interpreter.execute.choosers import Drawer, Searcher
from interpreter.execute.machine import START, Machine
from interpreter.execute.playouts import Playouts
from interpreter.execute.runner import ENGINES, Engine, native_missing
from interpreter.ir.program import Position, Slots
from ruleset.api.state import State, check_seed, fresh_seed, play_error
from ruleset.compiler.build import Compiler
from ruleset.compiler.core.lowering import sort_of
from ruleset.diagnostics import RulesetError, SpecError, suggestion
from ruleset.spec import model
from ruleset.spec.load import files
from ruleset.spec.load.document import Document
from ruleset.spec.model import params as settings
from ruleset.spec.parse.error_collector import ErrorCollector
from ruleset.spec.text.names import fold
from ruleset.spec.text.source import Text

REMEMBERED_EXPRESSIONS = 256


def load(
    spec: str | os.PathLike[str],
    players: int | None = None,
    params: Mapping[str, object] | None = None,
    engine: Engine = "auto",
) -> "Game":
    """Reads a YAML file, or a bundled game by name. Raises `SpecError`."""
    return Game(files.read(files.locate(spec)), players, params or {}, engine)


class Game:
    def __init__(
        self,
        document: Document,
        players: int | Text | None,
        params: Mapping[str, object],
        engine: Engine,
    ) -> None:
        if engine not in ENGINES:
            raise ValueError(f"engine must be one of {', '.join(ENGINES)}, not {engine!r}")
        if engine == "native" and (cause := native_missing()):
            raise RulesetError(f"{cause}; install it, or use the python engine")
        spec, collector = document.spec, document.collector.copy()
        self.name = str(spec.name)
        try:
            self.player_counts = settings.player_counts(spec)
            self.players = settings.settle_players(spec, players)
        except SpecError as error:
            raise SpecError([*collector.errors, *error.diagnostics]) from None
        self.params = settings.settle(spec, self.players, params, collector)
        self.engine = engine
        given = {fold(str(name)) for name in params}
        self._changed = {name: value for name, value in self.params.items() if fold(name) in given}
        self._document = document
        self._compiler = self._compile(spec, collector)
        self.program = self._compiler.program
        self._machine = Machine(self.program, engine)
        self._playouts = Playouts(self.program, engine)
        self._drawer = Drawer(self.program, engine)
        self._searcher = Searcher(self.program, engine)
        self._player = self.program.base("player")
        self._namer = MoveNamer(self.program)
        self._evaluator = lru_cache(REMEMBERED_EXPRESSIONS)(self._compile_expression)

    def __repr__(self) -> str:
        return f"<Game {self.name!r} for {self.players} players>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Game, (self._document, self.players, self._changed, self.engine)

    def start(
        self,
        seed: int | None = None,
        *,
        given: str | None = None,
        phase: str | None = None,
        watch: bool = False,
    ) -> State:
        """Sets the game up and runs it to its first decision.

        To arrange a position, `given` is statements to run after the setup, and `phase` is where
        to begin. With `watch`, the log has a view of the game as each phase ends.
        """
        seed = fresh_seed() if seed is None else check_seed(seed)
        try:
            if given is None and phase is None:
                now = self._machine.follow(
                    START, self.program.initial, seed, watch, self._namer.plain
                )
                return State(self, seed, now, watch)
            code = self._compiler.statements(Text.alone(dedent(given or ""), "<given>"))
            position = self._arrange(seed, [self._machine.load_snippet(code)], phase, watch)
        except Fault as fault:
            raise play_error(fault, seed, []) from None
        return State(self, seed, position, watch)

    def _compile(self, spec: model.Spec, collector: ErrorCollector) -> Compiler:
        return Compiler(spec, self.players, self.params, collector)

    def _arrange(
        self,
        seed: int,
        given: Sequence[Backend],
        phase: str | None,
        watch: bool,
        prepare: Callable[[Slots], Slots] = lambda slots: slots,
    ) -> Position:
        machine, phases = self._machine, self.program.phases
        entries = {fold(name): node for name, node in phases.items()}
        first = next(iter(entries))
        if fold(phase or first) not in entries:
            raise ValueError(f"there is no phase `{phase}`{suggestion(phase or '', phases, 'try')}")
        position = machine.start(seed, pause=entries[first])
        if self.program.read(position.slots, "node") != entries[first]:
            if given or phase:
                message = "a position cannot be arranged in a game whose setup asks for decisions"
                raise ValueError(message)
            return position._replace(slots=prepare(position.slots))
        events = list(position.events)
        for snippet in given:
            position = machine.run_snippet(snippet, position.slots)
            events += position.events
        begun = machine.resume(prepare(position.slots), entries[fold(phase or first)], watch)
        return begun._replace(events=[*events, *begun.events])

    def _compile_expression(self, code: str, has_me: bool) -> Callable[[Slots], Any]:
        section = "`eval`" if has_me else "`eval` of a finished game"
        span = Text.alone(code.strip(), "<eval>").span
        type, functions = self._compiler.expression(span, has_me, section)
        program, snippet = self.program, self._machine.load_snippet(functions)

        def evaluate(slots: Slots) -> Any:
            words = self._machine.run_snippet(snippet, slots).events
            values = [plain(program, sort_of(type), word) for word in words]
            if type.kind == "map":
                cells = next(board.cells for board in program.boards if board.name == type.name)
                return {
                    program.zones[cell].name: value
                    for cell, value in zip(cells, values, strict=True)
                }
            return values[0] if type.is_scalar else values

        return evaluate
