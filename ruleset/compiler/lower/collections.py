"""Lowers collections, either as a loop over their entries or into a buffer."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import takewhile

from interpreter import ir
from interpreter.ir import Const, Expr
from ruleset.compiler.bitboards import cell_sets
from ruleset.compiler.core.lowering import (
    BUFFERS,
    FORMS,
    STREAMS,
    Buffer,
    Consumer,
    Lowering,
    lowers,
)
from ruleset.compiler.lower.scalars import by_cases
from ruleset.language.typed import nodes
from ruleset.language.typed.nodes import Apply, Comprehension, Constants
from ruleset.language.typed.types import MAX_KEPT

FOLDING_BUDGET = 60_000  # the `Lowering.work` after which no comprehension is folded
NESTED = "nested"  # the key in `FORMS` of the loop over a collection of collections
GATHERED = ("list", "join", "if", "or_else", "cases")


def run_of(values: tuple[int, ...]) -> range | None:
    """Returns the values as a range, or None if they are not consecutive."""
    run = range(values[0], values[0] + len(values)) if values else range(0)
    return run if tuple(run) == values else None


@lowers(BUFFERS, Constants)
def _table(out: Lowering, node: Constants) -> Buffer:
    return Buffer(out.table(node.values), Const(len(node.values)))


@lowers(STREAMS, Constants)
def _each_constant(out: Lowering, node: Constants, consume: Consumer) -> None:
    if (run := run_of(node.values)) is None:
        out.each_of(_table(out, node), node.span, consume)
        return
    with out.metered(node.span, len(run)), out.counting(run.start, run.stop) as (value, _):
        consume(value)


@lowers(BUFFERS, nodes.Use)
def _kept(out: Lowering, node: nodes.Use) -> Buffer:
    buffer = out.env[(node.variable, node.pick) if node.pick else node.variable]
    assert isinstance(buffer, Buffer)
    return buffer


@lowers(BUFFERS, nodes.Inline)
def _inline_buffer(out: Lowering, node: nodes.Inline) -> Buffer:
    out.bind_all(node.bindings)
    return out.buffer(node.value)


@lowers(STREAMS, nodes.Inline)
def _each_inline(out: Lowering, node: nodes.Inline, consume: Consumer) -> None:
    out.bind_all(node.bindings)
    out.each(node.value, consume)


@lowers(STREAMS, "range")
def _each_number(out: Lowering, node: Apply, consume: Consumer) -> None:
    low, high = (out.local(out.value(end)) for end in node.args)
    counter = out.local(low)
    # The counter may be kept in the state, so it never goes past `high`.
    with out.when(low <= high, "there are any"), out.loop() as loop, out.metered(node.span):
        consume(counter)
        with out.when(counter.eq(high), loop.guard and "all are done"):
            out.add(ir.Break(loop))
        out.set(counter, counter + 1)


@lowers(STREAMS, "items", "top_few", "bottom_few")
def _each_item(out: Lowering, node: Apply, consume: Consumer) -> None:
    layout, zone = out.layout, out.held(node.args[0])
    left = out.local(layout["count"][zone])
    item = out.local(layout["top"][zone])
    if node.op != "items":
        wanted = out.held(node.args[1])
        with out.metered(node.span, left), out.loop(ir.select(left > 0, left > wanted, 0)):
            if node.op == "bottom_few":
                out.set(item, layout["below"][item])
            out.set(left, left - 1)
    with out.metered(node.span, left), out.counting(0, left):
        consume(item)
        out.set(item, layout["below"][item])


@lowers(STREAMS, "others")
def _each_other(out: Lowering, node: Apply, consume: Consumer) -> None:
    me, players = out.held(node.args[0]), out.world.players
    with out.metered(node.span, players), out.counting(1, players) as (ahead, _):
        other = out.hold(ir.binary("%", me + ahead, players))
        with out.when(out.layout["active"][other]):
            consume(other)


@lowers(BUFFERS, Comprehension, *GATHERED)
def _gathered(out: Lowering, node: nodes.Expr) -> Buffer:
    buffer = out.new_buffer(node.type, node.span)
    _gather(out, buffer, node, node)
    return buffer


def _gather(out: Lowering, buffer: Buffer, whole: nodes.Expr, node: nodes.Expr) -> None:
    """Adds one part of a collection to its buffer."""
    add, push = partial(_gather, out, buffer, whole), partial(out.push, buffer, node=whole)
    match node:
        case nodes.Inline():
            out.bind_all(node.bindings)
            add(node.value)
        case Apply(op="if", args=(test, *sides)):
            for block, side in zip(out.branches(out.value(test)), sides, strict=True):
                with out.into(block):
                    add(side)
        case Apply(op="cases"):
            by_cases(out, node, add)
        case Apply(op="or_else" | "join"):
            start = out.local(buffer.length)
            for side in node.args:
                with out.when(buffer.length.eq(start) if node.op == "or_else" else ir.TRUE):
                    add(side)
        case Apply(op="list"):
            for element in node.args:
                push(out.value(element))
        case Comprehension(
            element=nodes.Use(), clauses=((_, Apply(op="items")) as source, (None, test))
        ) if whole.type.high <= MAX_KEPT:
            # Storing every entry, and counting those that pass, needs no branch to mispredict.
            def keep() -> None:
                assert isinstance(buffer.length, ir.Local)
                passes = out.local(out.value(test).ne(0))
                out.store(buffer.array, buffer.length, out.value(node.element))
                out.set(buffer.length, buffer.length + passes)

            walk(out, (source,), keep)
        case _:
            out.each(node, push)


def walk(out: Lowering, clauses: tuple[nodes.Clause, ...], body: Callable[[], None]) -> None:
    """Writes the loops and the filters of a comprehension's clauses, with `body` innermost."""
    if not clauses:
        body()
    elif (variable := clauses[0].variable) is None:
        with out.when(out.value(clauses[0].value)):
            walk(out, clauses[1:], body)
    else:
        source, later = clauses[0].value, clauses[1:]
        tests = [clause.value for clause in takewhile(lambda c: not c.variable, later)]
        rest = partial(walk, out, later, body)
        cells = (
            None
            if tests or not later
            else cell_sets.cells_with_items(out, variable, source, later[0].value)
        )
        if cells and cells.ordered:
            out.each_cell(cells.write(), source.span, partial(_as, out, variable, rest))
        else:
            each_as(out, variable, source, rest, tests)


def _as(
    out: Lowering, variable: nodes.Variable, body: Callable[[], None], value: Expr | Buffer
) -> None:
    if isinstance(value, Buffer):
        out.env[variable] = value
    else:
        out.bind(variable, value)
    body()


def each_as(
    out: Lowering,
    variable: nodes.Variable,
    source: nodes.Expr,
    body: Callable[[], None],
    tests: Sequence[nodes.Expr] = (),
) -> None:
    """Writes a loop that binds the variable to each entry, which may itself be a collection.

    `tests` are only a hint. The loop may skip entries that fail them, but `body` must still test
    them.
    """
    consume = partial(_as, out, variable, body)
    if nodes.is_nested(source):
        FORMS[NESTED](out, source, consume)
    elif tests and (cells := cell_sets.prefiltered(out, variable, source, tests)) and cells.ordered:
        out.each_cell(cells.write(), source.span, consume)
    else:
        out.each(source, consume)


@lowers(STREAMS, "leading")
def _each_leading(out: Lowering, node: Apply, consume: Consumer) -> None:
    (members,) = node.args
    assert isinstance(members, Comprehension)
    with out.once() as scan:

        def body() -> None:
            for _, test in members.clauses[1:]:
                with out.when(ir.negate(out.value(test))):
                    out.add(ir.Break(scan))
            consume(out.value(members.element))

        walk(out, members.clauses[:1], body)


@lowers(STREAMS, Comprehension)
def _each_element(out: Lowering, node: Comprehension, consume: Consumer) -> None:
    if (values := _folded(out, node)) is not None:
        _each_constant(out, Constants(node.type, node.span, 0, values), consume)
    else:
        walk(out, node.clauses, lambda: consume(out.value(node.element)))


def _folded(out: Lowering, node: Comprehension) -> tuple[int, ...] | None:
    """Evaluates a comprehension over constants at compile time, or returns None if it cannot.

    The comprehension is lowered once for each constant. If that gives only constants and no code,
    it reads nothing that can change, and so can become a table.
    """
    variable, source = node.clauses[0]
    if not (variable and isinstance(source, Constants) and out.may_fold) or node.effects:
        return None
    if any(clause.variable for clause in node.clauses[1:]) or out.work > FOLDING_BUDGET:
        return None
    size, on_fault = out.size, out.on_fault
    out.may_fold, out.on_fault = False, None
    with out.into([]):
        values = _try_each(out, node, variable, source.values)
    out.size, out.may_fold, out.on_fault = size, True, on_fault
    return values


def _try_each(
    out: Lowering, node: Comprehension, variable: nodes.Variable, values: tuple[int, ...]
) -> tuple[int, ...] | None:
    tests = [partial(out.value, clause.value) for clause in node.clauses[1:]]
    found = []
    for value in values:
        out.bind(variable, Const(value))
        passes = out.chain(True, tests)
        if not isinstance(passes, Const):
            return None
        if passes.value:
            element = out.value(node.element)
            if not isinstance(element, Const):
                return None
            found.append(element.value)
        if out.block or out.work > FOLDING_BUDGET:
            return None
    return tuple(found)
