"""Holds the state of the lowering from the typed tree to IR, and sends each node to its lowering.

The other modules of the compiler register what each kind of node does, in the tables below.

A collection is lowered to a loop around the code that consumes it, so most never exist in memory.
One that must be kept or reordered goes into a buffer, whose size comes from its type.
"""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import Any, NamedTuple, TypeVar

from interpreter import ir
from interpreter.ir import NONE, Array, Const, Expr, Local, bits
from interpreter.ir.builder import Builder
from interpreter.ir.program import Sentence, Site, Sort
from interpreter.runtime.rules import play
from ruleset.compiler.core import blanks
from ruleset.compiler.core.drafts import Draft
from ruleset.compiler.core.folding import Folder, Tabulated
from ruleset.compiler.core.frames import Frame, Pool
from ruleset.compiler.core.layout import Layout
from ruleset.compiler.core.probes import Probes
from ruleset.compiler.core.repeats import repeated_parts
from ruleset.diagnostics import SpecError
from ruleset.diagnostics.codes import Code
from ruleset.language.analysis.call_graph import Cycles, Limit, Vertex
from ruleset.language.analysis.purity import is_straight
from ruleset.language.analysis.secret_picks import conceal_picks
from ruleset.language.analysis.summaries import Summaries
from ruleset.language.typed import nodes
from ruleset.language.typed.size import Owner, too_large
from ruleset.language.typed.types import MAX_KEPT, Type
from ruleset.language.typed.world import Board, Kind
from ruleset.spec.model import Limits
from ruleset.spec.text.source import Span

MAX_WORK = 200_000  # the limit on the nodes lowered plus the statements written
WORK_PER_SCRIPT = 600  # Each effect or formula adds this to the limit, so that cards can be many.
MAX_RECURSION = 1000  # the highest `limits.nesting` or `limits.depth` that a cycle can have
MAX_NESTING = 150
MAX_BUFFERED = 4_000_000
STATEMENTS_PER_STEP = 8
TRIVIAL = 10  # nodes
WIDEST_WALKED = 256  # bits; a wider set is always in rising order


class Buffer(NamedTuple):
    """A collection in memory, as the first `length` values of an array."""

    array: Array
    length: Expr


class Cells(NamedTuple):
    """Some cells of a board, as a bitboard. They are in the board's order if `rising`."""

    board: Board
    members: Expr
    rising: Expr = ir.TRUE


class Groups(NamedTuple):
    """A kept collection of collections. The nth of them is `entries[ends[n]:ends[n + 1]]`."""

    entries: Array
    ends: Array
    length: Expr


# What a variable stands for. One that is a row of a constant table stands for its look-up.
Bound = Expr | Buffer | Cells | Groups | nodes.Expr
Consumer = Callable[[Expr], None]
F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T")

# The key of an `Apply` or `Do` node is its op. The key of any other node is its class.
SCALARS: dict[object, Callable[["Lowering", Any], Expr]] = {}
STREAMS: dict[object, Callable[["Lowering", Any, Consumer], None]] = {}
BUFFERS: dict[object, Callable[["Lowering", Any], Buffer]] = {}
STATEMENTS: dict[object, Callable[["Lowering", Any], None]] = {}
# The functions for the special forms of a collection, such as `Cells` and `Groups`.
FORMS: dict[object, Callable[..., Any]] = {}


def lowers(registry: dict[object, Any], *keys: object) -> Callable[[F], F]:
    """Registers the decorated function in one of the tables above, under each key."""

    def register(function: F) -> F:
        registry.update(dict.fromkeys(keys, function))
        return function

    return register


def _key(node: nodes.Expr | nodes.Stmt) -> object:
    return node.op if isinstance(node, nodes.Apply | nodes.Do) else type(node)


def includes(seats: Expr, seat: Expr) -> Expr:
    """Returns the test that a seat is in a bit mask of seats."""
    return ir.binary("&", ir.binary(">>", seats, seat), 1)


def sort_of(type: Type) -> Sort:
    """Returns how the interpreter is to read a value of this type, or an entry of a list."""
    match type.kind:
        case "list":
            return sort_of(type.each)
        case "cell":
            return "zone"
        case "none" | "map" | "table":
            return "int"
        case kind:
            return kind


class Lowering(Builder):
    """The IR that has been written so far, and the context of the code that is being written.

    `value` lowers a single value, `each` and `buffer` a collection, and `run` statements.
    """

    def __init__(self, rules: nodes.Rules, layout: Layout, limits: Limits, probes: Probes) -> None:
        super().__init__()
        self.probes = probes
        self.rules = rules
        self.world = rules.world
        self.layout = layout
        self.limits = limits
        self.functions: dict[str, ir.Function] = {}
        self.sites: list[Site] = []
        self.sentences: list[Sentence] = []
        self.ability_names: list[str] = []  # see `Program.ability_names`
        self.buffers: set[Array] = set()
        self.secret_picks: dict[Local, Span] = {}  # those that a `let` keeps, with its place
        self.redraws: list[Callable[[Expr], None]] = []  # one for each `together`, to resample it
        self.drawers: dict[str, nodes.Decide] = {}  # those still to write, by function name
        self.most_outcomes = 0
        self.routines: list[Draft] = []  # the entry node and the exit node of each routine
        self.cycles = Cycles(self.body_of)
        self.frame = Frame(layout)
        # A call that was folded away would never be marked as run.
        self.summaries = Summaries(through_calls=not probes.marking)
        self.folder = Folder(self.world, self.summaries)
        self._made: dict[Hashable, Any] = {}
        self.reset()

    def reset(self) -> None:
        """Forgets the code that was being written, and what it counted toward the limits."""
        self.env: dict[nodes.Variable | tuple[nodes.Variable, str], Bound] = {}
        self.foreseen: set[nodes.Variable] = set()  # those that a plan will bind to a bitboard
        self.memos: dict[nodes.Expr, tuple[Local, Local]] = {}  # whether it is known, and its value
        self.buffered = 0
        self.work = 0
        self.owner = Owner("", None)  # what to blame if the code is too large
        self.in_function = False  # whether this is the code of a define, an effect or a formula
        self.on_fault: Callable[[Expr], None] | None = None  # replaces the trap, while it is set
        self.end_turn: ir.Block = []  # what `end_turn` does here
        self.loops: list[ir.Loop] = []  # the spec's open loops, of which `break` leaves the last
        self.looping: Span | None = None  # what to blame when the steps run out
        self.depth = 0
        self._unwritten: dict[Hashable, Callable[[], object]] = {}
        self._spent: Counter[Owner] = Counter()
        self._blank_origins: dict[nodes.Variable, nodes.Expr] = {}  # see `need`

    @property
    def me(self) -> Expr:
        player = self.env[nodes.ME]
        assert isinstance(player, Expr)
        return player

    def add(self, statement: ir.Stmt) -> None:
        super().add(statement)
        self.work += 1

    def cached(self, key: Hashable, make: Callable[[], T]) -> T:
        """Returns what `make` returned the first time that this key was used."""
        if key not in self._made:
            self._made[key] = make()
        made: T = self._made[key]
        return made

    def table(self, values: Iterable[int], width: int = 0) -> Array:
        data = tuple(values)
        return self.cached(("table", data, width), lambda: ir.table(data, width))

    def get(self, name: str) -> Expr:
        """Returns a load of one of the runtime's named numbers, such as `player`."""
        return self.layout[name][0]

    def put(self, name: str, value: Expr | int) -> None:
        self.store(self.layout[name], 0, value)

    def body_of(self, action: nodes.Action) -> nodes.Body:
        """Returns the action's `do`, marking the statements that could reveal a secret pick."""
        return self.cached(("body", action), lambda: conceal_picks(self.world, action))

    def counter(self, limit: Limit) -> tuple[Array, int]:
        """The counter of the running calls that count toward a limit, and the limit's value."""
        if limit == "nesting":
            return self.layout["nesting"], self.limits.nesting
        if limit == "depth":
            return self.layout["recursions"], self.limits.depth
        return self.layout[limit], self.limits.events if limit == "events" else 1

    def frame_of(
        self, code: Vertex, span: Span, pool: Pool | None = None, cold: bool = False
    ) -> Frame:
        """A new frame, with a row for each time that the code can be running at once."""
        limits = self.cycles.limits(code)
        for limit in (limit for limit in limits if self.counter(limit)[1] > MAX_RECURSION):
            message = f"this can lead back to itself, so `limits.{limit}` can be {MAX_RECURSION:,}"
            raise span.error(Code.LIMIT, f"{message} at most")
        return Frame(self.layout, dict(map(self.counter, limits)), pool, cold)

    @contextmanager
    def fresh_function(self, body: ir.Block, frame: Frame) -> Iterator[None]:
        """Sets aside the code that is being written, to write another function into `body`."""
        names = "env", "on_fault", "looping", "size", "frame", "end_turn", "in_function", "owner"
        outer = {name: vars(self)[name] for name in (*names, "memos")}
        self.memos = {}
        self.env, self.on_fault, self.looping, self.in_function = {}, None, None, False
        self.frame, self.end_turn = frame, [self.start_unwinding(), ir.Return(ir.FALSE)]
        try:
            with self.into(body):
                yield
        finally:
            vars(self).update(outer)

    def start_unwinding(self) -> ir.Stmt:
        return ir.Store(self.layout["unwinding"], ir.FALSE, ir.TRUE)

    def function(
        self,
        name: str,
        arity: int,
        write: Callable[..., None],
        frame: Callable[[], Frame] | None = None,
    ) -> str:
        """Writes a function the first time that it is asked for. `write` is given its params."""
        if name not in self.functions:
            function = ir.Function([Local() for _ in range(arity)], [])
            with self.fresh_function(function.body, frame() if frame else Frame(self.layout)):
                write(*function.params)
                function.cold = self.frame.cold
            self.functions[name] = function
        return name

    def function_later(
        self, name: str, arity: int, write: Callable[..., None], frame: Callable[[], Frame]
    ) -> None:
        """Like `function`, for one that may be recursive and so cannot be written on the spot."""
        if name not in self.functions:
            self.later(name, lambda: self.function(name, arity, write, frame))

    def later(self, key: Hashable, write: Callable[[], object]) -> None:
        self._unwritten.setdefault(key, write)

    def finish_functions(self) -> None:
        """Writes all that was left for later, and all that it calls in turn."""
        while self._unwritten:
            batch, self._unwritten = self._unwritten, {}
            for write in batch.values():
                write()

    def site(self, span: Span, code: str, message: str) -> int:
        def add() -> int:
            found = span.diagnostic(code, message)
            place = found.file, found.line, found.column
            self.sites.append(Site(*place, code, message, found.source, found.width))
            return len(self.sites) - 1

        return self.cached((span.text.source, span.text.start, span, code, message), add)

    def check(self, wrong: Expr, span: Span, code: str, message: str) -> None:
        """Writes a fault with this message, which happens if `wrong` is true."""
        with self.when(wrong):
            self.fault(Const(self.site(span, code, message)))

    def fault(self, site: Expr) -> None:
        if self.on_fault:
            self.on_fault(site)
        else:
            self.add(ir.Trap(site))

    def need(
        self, value: Expr, span: Span, subject: str = "", origin: nodes.Expr | None = None
    ) -> Expr:
        """Writes a fault for the case that the value is `none`, and returns the value.

        If `origin` reads an attr that an item has left blank, the message names that item.
        """
        value = self.hold(value)
        message = f"{subject}`{span.words}` is none here, so it cannot be used"
        with self.when(value.eq(NONE)):
            site = self.site(span, Code.NONE, message)
            if isinstance(origin, nodes.Use):
                origin = self._blank_origins.get(origin.variable)
            if read := blanks.attr_read(origin):
                assert read.holder
                sites = self.cached(("blank", site, read.field), lambda: self._blames(site, read))
                self.fault(self.table(sites)[self.value(read.holder) - read.field.first])
            else:
                self.fault(Const(site))
        return value

    def _blames(self, site: int, read: nodes.Read) -> list[int]:
        """Returns a site for each item, whose message says if that item lacks the attr."""
        usual, numbers = self.sites[site], {"": site}
        for cause in (causes := blanks.causes(self.world, read.field)):
            if numbers.setdefault(cause, len(self.sites)) == len(self.sites):
                self.sites.append(usual._replace(message=f"{usual.message}: {cause}"))
        return [numbers[cause] for cause in causes]

    def endless_site(self, span: Span) -> int:
        message = (
            f"this is still running after {self.limits.steps:,} steps with no decision; "
            "if it does end, raise `limits.steps`"
        )
        return self.site(span, Code.ENDLESS, message)

    def charge(self, steps: Expr | int, span: Span) -> None:
        """Writes code that takes steps from the budget, and traps if it has run out."""
        site = self.endless_site(self.looping or span)
        if self.in_function:
            self.call(play.charge, steps, site)
            return
        self.put("steps", self.get("steps") - steps)
        with self.when(self.get("steps") < 0):
            self.add(ir.Trap(Const(site)))

    @contextmanager
    def metered(self, span: Span, times: Expr | int = 1, loops: bool = True) -> Iterator[None]:
        """Charges steps in advance for running the code inside `times` times.

        The price depends on the size of that code, so the charge is inserted once it is written.
        When the steps run out, the span of the outermost code that `loops` is blamed.
        """
        block, start, size, outer = self.block, len(self.block), self.size, self.looping
        self.looping = outer or (span if loops else None)
        yield
        with self.into([]) as charge:
            self.charge(ir.lift(times) * (1 + (self.size - size) // STATEMENTS_PER_STEP), span)
        block[start:start] = charge
        self.looping = outer

    def _visit(self, span: Span) -> None:
        """Counts one node toward the limits on the size and the depth of the code."""
        self.work += 1
        self._spent[self.owner] += 1
        if self.work > MAX_WORK + WORK_PER_SCRIPT * self.world.script_count:
            raise SpecError([too_large(self._spent, span)])
        if self.depth > MAX_NESTING:
            message = f"with the defines and actions that lead here, this is over {MAX_NESTING}"
            raise span.error(Code.LIMIT, f"{message} levels deep")

    def run(self, body: nodes.Body) -> None:
        """Lowers statements."""
        self.depth += 1
        outer, tracer = self.probes.last, self.probes.tracer
        with tracer.scope() if tracer else nullcontext():
            for statement in body:
                self._visit(statement.span)
                self.probes.mark(self.block, statement.span, "statement")
                with tracer.statement(self.block, statement, self.env) if tracer else nullcontext():
                    self.lower(statement)
        self.probes.last = outer
        self.depth -= 1

    def lower(self, statement: nodes.Stmt) -> None:
        """Lowers one statement, with no coverage mark."""
        STATEMENTS[_key(statement)](self, statement)
        if isinstance(statement, nodes.Do) and "zones" in statement.record.writes:
            FORMS[nodes.Upkeep](self)

    def folded(self, node: nodes.Expr) -> nodes.Expr:
        """Returns the form in which a node is to be lowered: see `folding.py`."""
        if isinstance(node, nodes.Use) and isinstance(
            row := self.env.get(node.variable), nodes.Expr
        ):
            return row
        return self.folder.fold(node)

    def is_trivial(self, node: nodes.Expr) -> bool:
        """Whether an expression is so small and safe that it may be worked out when not needed."""
        summary = self.summaries.of(node)
        return not summary.has_loop and summary.work <= TRIVIAL and is_straight(node)

    def look_up(self, node: Tabulated) -> Expr:
        """Writes the number of the row that a table's keys select."""
        row: Expr = ir.FALSE
        for key, (values, optional) in zip(node.keys, node.rows.axes, strict=True):
            value = self.held(key)
            place = value - (values.start - optional)
            row = row * (len(values) + optional) + (
                ir.select(value.eq(NONE), 0, place) if optional else place
            )
        return self.hold(row)

    @contextmanager
    def remembering(
        self, roots: tuple[nodes.Expr, ...], looping: Collection[nodes.Variable] = ()
    ) -> Iterator[None]:
        """Has the code inside work out each repeated part of the roots only once."""
        outer, key = self.memos, ("repeated", roots, *looping)
        for group in self.cached(key, lambda: repeated_parts(self.summaries, roots, looping)):
            is_constant = isinstance(self.folded(group[0]), nodes.Const | Tabulated)
            if not (is_constant or any(node in outer for node in group)):
                self.memos = self.memos | dict.fromkeys(group, (self.local(0), self.local(0)))
        try:
            yield
        finally:
            self.memos = outer

    def value(self, node: nodes.Expr) -> Expr:
        """Lowers a single value. The result may read the state, so use it before any change."""
        self._visit(node.span)
        if node not in self.memos:
            return self._value(self.folded(node))
        is_known, value = self.memos[node]
        with self.when(ir.negate(is_known)):
            self.set(value, self._value(self.folded(node)))
            self.set(is_known, 1)
        return value

    def _value(self, node: nodes.Expr) -> Expr:
        if isinstance(node, nodes.Const):
            return Const(node.value)
        self.depth += 1
        with self.remembering((node,)) if self.summaries.of(node).has_loop else nullcontext():
            value = SCALARS[_key(node)](self, node)
        self.depth -= 1
        # CPython's parser gives up on deeply nested brackets.
        return self.hold(value) if self.depth % 6 == 5 else value

    def held(self, node: nodes.Expr) -> Expr:
        """Lowers a single value into a local, so that it can be used twice or after a change."""
        return self.hold(self.value(node))

    def each(self, node: nodes.Expr, consume: Consumer) -> None:
        """Writes a loop over a collection. `consume` is called once, to write its body."""
        self._visit(node.span)
        node = self.folded(node)
        if not isinstance(node, nodes.Constants | Tabulated) and (
            cells := self.ordered_cells(node)
        ):
            self.each_cell(cells, node.span, consume)
        elif _key(node) in STREAMS:
            STREAMS[_key(node)](self, node, consume)
        else:
            self.each_of(self.buffer(node), node.span, consume)

    def each_present(self, node: nodes.Expr, consume: Consumer) -> None:
        """Like `each`, but an entry that is `none` is a fault."""

        def checked(value: Expr) -> None:
            folded = self.folded(node)
            element = folded.element if isinstance(folded, nodes.Comprehension) else None
            consume(self.need(value, node.span, "an entry of ", element))

        self.each(node, checked if node.type.each.optional else consume)

    def each_of(self, buffer: Buffer, span: Span, consume: Consumer) -> None:
        with self.metered(span, buffer.length), self.counting(0, buffer.length) as (index, _):
            consume(buffer.array[index])

    def ordered_cells(self, node: nodes.Expr) -> Cells | None:
        """Returns the collection as a bitboard, if one can represent it in the right order."""
        cells: Cells | None = FORMS[Cells](self, node)
        return cells

    def each_cell(self, cells: Cells, span: Span, consume: Consumer) -> None:
        if cells.members.width > WIDEST_WALKED:
            # Taking one bit off a wide set is slow, so it is walked one word at a time.
            whole, words = self.local(cells.members), cells.members.width // bits.WORD
            with self.counting(0, words) as (word, _):
                start = self.local(word * bits.WORD + cells.board.cells.start)
                self.each_bit(bits.word(whole, word), span, lambda bit: consume(bit + start))
        else:
            first = cells.board.cells.start
            self.each_bit(cells.members, span, lambda bit: consume(bit + first), cells.rising)

    def each_bit(
        self, members: Expr, span: Span, consume: Consumer, rising: Expr = ir.TRUE
    ) -> None:
        left = self.local(members)
        with self.metered(span, bits.size(left)), self.loop(bits.some(left)):
            place = self.local(ir.select(rising, bits.lowest(left), bits.highest(left)))
            others = bits.without(left, bits.only(place, left.width))
            self.set(left, ir.select(rising, bits.rest(left), others))
            consume(place)

    def buffer(self, node: nodes.Expr, present: bool = False) -> Buffer:
        """Lowers a collection into a buffer, which the caller must not change.

        With `present`, an entry that is `none` is a fault.
        """
        node = self.folded(node)
        as_set = isinstance(node, nodes.Use) and isinstance(self.env.get(node.variable), Cells)
        if _key(node) in BUFFERS and not (present and node.type.each.optional or as_set):
            with self.remembering((node,)):
                return BUFFERS[_key(node)](self, node)
        buffer = self.new_buffer(node.type, node.span)
        each = self.each_present if present else self.each
        each(node, lambda value: self.push(buffer, value, node))
        return buffer

    def looks(self, kind: Kind, item: Expr) -> list[Expr]:
        """Returns the values by which players can tell items apart: the id, owner and vars."""
        fields = [field for field in kind.fields.values() if field.changes or field.name == "id"]
        return [
            self.layout.field(field)[(item - field.first) * field.width + place]
            for field in fields
            for place in range(field.width)
        ]

    def may_draw(self, outcomes: int) -> None:
        """Records that the game has a random draw with this many outcomes."""
        self.most_outcomes = max(self.most_outcomes, outcomes, 1)

    def new_buffer(self, type: Type, span: Span) -> Buffer:
        array = self.work_array(min(type.high, MAX_KEPT), span, type.each.kind == "item")
        return Buffer(array, self.local(0))

    def work_array(self, size: int, span: Span, holds_items: bool = False) -> Array:
        array = self.frame.work_array(size, holds_items)
        if array not in self.buffers:
            self.buffered += array.extent
        if self.buffered > MAX_BUFFERED:
            raise span.error(
                Code.LIMIT, "the rules keep too many long collections; bound their lengths"
            )
        self.buffers.add(array)
        return array

    def push(self, buffer: Buffer, value: Expr, node: nodes.Expr) -> None:
        """Writes an append to a buffer that holds `node`, with a fault if the buffer is full."""
        if node.type.high > MAX_KEPT:
            message = f"a collection that is kept can have {MAX_KEPT:,} entries at most"
            self.check(buffer.length.eq(MAX_KEPT), node.span, Code.LIMIT, message)
        self.append(buffer, value)

    def append(self, buffer: Buffer, value: Expr) -> None:
        """Writes an append to a buffer that is known to have room."""
        assert isinstance(buffer.length, Local)
        self.store(buffer.array, buffer.length, value)
        self.set(buffer.length, buffer.length + 1)

    def bind(self, variable: nodes.Variable, value: Expr) -> Expr:
        """Gives a variable a single value, and returns the local or constant that holds it."""
        if variable.assignable or not isinstance(value, Const):
            value = self.local(value, variable.type.kind == "item")
        self.env[variable] = value
        return value

    def bind_all(self, bindings: nodes.Bindings) -> None:
        for variable, node in bindings:
            if node.type.is_scalar:
                self.bind(variable, self.value(node))
                if not variable.assignable and blanks.can_be_read_again(node):
                    self._blank_origins[variable] = node
            elif nodes.is_nested(node) and self._is_constant(node):
                self.env[variable] = self.folded(node)
            elif nodes.is_nested(node):
                self.env[variable] = FORMS[Groups](self, node)
            elif not isinstance(node, nodes.Constants) and (cells := self.ordered_cells(node)):
                self.env[variable] = cells._replace(members=self.hold(cells.members))
            else:
                self.env[variable] = self.buffer(node)

    def _is_constant(self, node: nodes.Expr) -> bool:
        return (folded := self.folded(node)) is not node and not self.summaries.of(folded).free

    def switch(self, value: Expr, cases: Sequence[tuple[int, Callable[[], None]]]) -> None:
        """Writes a binary search that runs the last case whose number is at most `value`.

        The cases must be in ascending order.
        """
        if len(cases) == 1:
            cases[0][1]()
        elif cases:
            middle = len(cases) // 2
            below, above = self.branches(value < cases[middle][0])
            with self.into(below):
                self.switch(value, cases[:middle])
            with self.into(above):
                self.switch(value, cases[middle:])
