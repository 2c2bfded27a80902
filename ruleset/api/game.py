"""A spec, compiled for one number of players and one choice of params."""

import os
from collections.abc import Callable, Mapping
from functools import lru_cache
from textwrap import dedent
from typing import Any

from interpreter.errors import Fault
from interpreter.machine import ENGINES, Engine, Machine, Position, native_missing
from interpreter.moves import MoveNamer
from interpreter.program import Slots
from interpreter.views import plain
from ruleset.api.state import State, check_seed, fresh_seed, play_error
from ruleset.compiler.build import Compiler
from ruleset.compiler.lowering import sort_of
from ruleset.diagnostics import RulesetError, suggestion
from ruleset.spec import fields, files, model
from ruleset.spec import params as settings
from ruleset.spec.names import fold
from ruleset.spec.text import Text
from ruleset.spec.tree import Mapping as Document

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
        self, document: Document, players: int | None, params: Mapping[str, object], engine: Engine
    ) -> None:
        if engine not in ENGINES:
            raise ValueError(f"engine must be one of {', '.join(ENGINES)}, not {engine!r}")
        if engine == "native" and (cause := native_missing()):
            raise RulesetError(f"{cause}; install it, or use the python engine")
        spec = fields.validate(model.Spec, document)
        self.name = str(spec.name)
        self.player_counts = settings.player_counts(spec)
        self.players = settings.settle_players(spec, players)
        self.params = settings.settle(spec, self.players, params)
        self.engine = engine
        self._document = document
        self._compiler = Compiler(spec, self.players, self.params)
        self.program = self._compiler.program
        self._machine = Machine(self.program, engine)
        self._namer = MoveNamer(self.program)
        self._evaluator = lru_cache(REMEMBERED_EXPRESSIONS)(self._compile_expression)

    def __repr__(self) -> str:
        return f"<Game {self.name!r} for {self.players} players>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Game, (self._document, self.players, self.params, self.engine)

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
                position = self._machine.start(seed, watch)
            else:
                position = self._arrange(seed, given or "", phase, watch)
        except Fault as fault:
            raise play_error(fault, seed, []) from None
        return State(self, seed, position, watch)

    def _arrange(self, seed: int, given: str, phase: str | None, watch: bool) -> Position:
        machine, phases = self._machine, self.program.phases
        entries = {fold(name): node for name, node in phases.items()}
        first = next(iter(entries))
        if fold(phase or first) not in entries:
            raise ValueError(f"there is no phase `{phase}`{suggestion(phase or '', phases, 'try')}")
        code = machine.load_snippet(self._compiler.statements(Text.alone(dedent(given), "<given>")))
        set_up = machine.start(seed, pause=entries[first])
        if self.program.read(set_up.slots, "node") != entries[first]:
            raise ValueError(
                "a position cannot be arranged in a game whose setup asks for decisions"
            )
        arranged = machine.run_snippet(code, set_up.slots)
        begun = machine.resume(arranged.slots, entries[fold(phase or first)], watch)
        return begun._replace(events=[*set_up.events, *arranged.events, *begun.events])

    def _compile_expression(self, code: str, has_me: bool) -> Callable[[Slots], Any]:
        type, functions = self._compiler.expression(code, has_me)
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
