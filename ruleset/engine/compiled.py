"""A spec, compiled for one number of players and one choice of params."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, lru_cache
from textwrap import dedent
from typing import Any

from interpreter.backends import Backend, Named
from interpreter.decode.moves import JOIN, MoveNamer
from interpreter.decode.views import plain
from interpreter.errors import Fault
from interpreter.execute.choosers import RandomChooser, Searcher
from interpreter.execute.machine import START, Machine
from interpreter.execute.playouts import Playouts
from interpreter.execute.runner import Engine
from interpreter.ir.program import Position, Slots
from ruleset.compiler.build import Compiler
from ruleset.compiler.core.lowering import sort_of
from ruleset.diagnostics import SpecError, suggestion
from ruleset.engine import policy
from ruleset.engine.faults import play_error
from ruleset.spec import model
from ruleset.spec.load.document import Document
from ruleset.spec.model import params as settings
from ruleset.spec.parse.error_collector import ErrorCollector
from ruleset.spec.text.names import fold
from ruleset.spec.text.source import Text

REMEMBERED_EXPRESSIONS = 256


class CompiledGame:
    """Holds what each stage made of a spec, and the runners that play it. Raises `SpecError`.

    The stages are `document` (the files and their model), `rules` (the typed tree) and `program`
    (the IR). `compiler` is kept for code that arrives later, such as a test or a look. `params` has
    the value of every param, and `given_params` only those that the caller set. `match_ups` takes
    the place of the spec's.
    """

    def __init__(
        self,
        document: Document,
        players: int | Text | None,
        params: Mapping[str, object],
        engine: Engine,
        match_ups: Text | None = None,
    ) -> None:
        policy.check_engine(engine)
        spec, collector = document.spec, document.collector.copy()
        self._match_ups = match_ups
        if match_ups is not None:
            spec = spec.model_copy(update={"match_ups": match_ups})
        self.document, self.name, self.engine = document, str(spec.name), engine
        try:
            self.player_counts = settings.player_counts(spec)
            self.players = settings.settle_players(spec, players)
        except SpecError as error:
            raise SpecError([*collector.errors, *error.diagnostics]) from None
        self.params = settings.settle(spec, self.players, params, collector)
        given = {fold(str(name)) for name in params}
        self.given_params = {n: value for n, value in self.params.items() if fold(n) in given}
        self.compiler = self._compile(spec, collector)
        self.rules, self.program = self.compiler.rules, self.compiler.program
        self.machine = Machine(self.program, engine)
        self.playouts = Playouts(self.program, engine)
        self.random_chooser = RandomChooser(self.program, engine)
        self.searcher = Searcher(self.program, engine)
        self.namer = MoveNamer(self.program)
        self.player_slot = self.program.base("player")
        self.evaluator = lru_cache(REMEMBERED_EXPRESSIONS)(self._compile_expression)

    def __reduce__(self) -> tuple[Any, ...]:
        # Machine code cannot be pickled, so the copy compiles the spec again.
        settings = self.players, self.given_params, self.engine, self._match_ups
        return CompiledGame, (self.document, *settings)

    def opening(
        self, seed: int, given: str | None, phase: str | None, watch: bool
    ) -> "Position | Named":
        """Runs a new game to its first decision. `Game.start` describes the arguments."""
        try:
            if given is None and phase is None:
                initial = self.program.initial
                return self.machine.follow(START, initial, seed, watch, self.namer.plain)
            code = self.compiler.statements(Text.alone(dedent(given or ""), "<given>"))
            return self._arrange(seed, [self.machine.load_snippet(code)], phase, watch)
        except Fault as fault:
            raise play_error(fault, seed, []) from None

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
        """Runs the setup, then the `given` code, then `prepare`, and begins `phase`."""
        machine, phases = self.machine, self.program.phases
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

    @cached_property
    def _aliases(self) -> dict[str, str]:
        return {fold(alias): fold(name) for alias, name in self.program.aliases().items()}

    def respelt(self, move: object) -> str:
        """Folds a move's text, and calls each corner, edge or link in it by its own name."""
        words = (word.split(JOIN) for word in fold(str(move)).split())
        return " ".join(JOIN.join(map(self._aliases.get, parts, parts)) for parts in words)

    def _compile_expression(self, code: str, has_me: bool) -> Callable[[Slots], Any]:
        """Returns a function that evaluates the expression in any state."""
        section = "`eval`" if has_me else "`eval` of a finished game"
        span = Text.alone(code.strip(), "<eval>").span
        type, functions = self.compiler.expression(span, has_me, section)
        program, snippet = self.program, self.machine.load_snippet(functions)

        def evaluate(slots: Slots) -> Any:
            words = self.machine.run_snippet(snippet, slots).events
            values = [plain(program, sort_of(type), word) for word in words]
            if type.kind == "map":
                cells = next(board.cells for board in program.boards if board.name == type.name)
                return {
                    program.zones[cell].name: value
                    for cell, value in zip(cells, values, strict=True)
                }
            return values[0] if type.is_scalar else values

        return evaluate
