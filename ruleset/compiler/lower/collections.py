"""Lowers collections, either as a loop over their entries or into a buffer."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate, chain, takewhile

from interpreter import ir
from interpreter.ir import Const, Expr
from ruleset.compiler.bitboards import cell_sets
from ruleset.compiler.core.folding import Tabulated
from ruleset.compiler.core.lowering import (
    BUFFERS,
    FORMS,
    SCALARS,
    STREAMS,
    Bound,
    Buffer,
    Consumer,
    Lowering,
    lowers,
)
from ruleset.compiler.lower.scalars import by_cases
from ruleset.language.typed import nodes
from ruleset.language.typed.nodes import Apply, Comprehension, Constants
from ruleset.language.typed.types import MAX_KEPT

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


@lowers(SCALARS, Tabulated)
def _looked_up(out: Lowering, node: Tabulated) -> Expr:
    return out.table(node.rows.values)[out.look_up(node)]


def row_of(out: Lowering, node: Tabulated) -> tuple[ir.Array, Expr, Expr]:
    """Writes the look-up of a collection. Returns an array, and where it starts and stops there."""

    def make() -> tuple[ir.Array, ir.Array]:
        rows = node.rows.values
        return out.table(chain(*rows)), out.table(accumulate(map(len, rows), initial=0))

    (entries, starts), row = out.cached(node.rows, make), out.look_up(node)
    return entries, out.hold(starts[row]), out.hold(starts[row + 1])


@lowers(STREAMS, Tabulated)
def _each_looked_up(out: Lowering, node: Tabulated, consume: Consumer) -> None:
    entries, start, stop = row_of(out, node)
    with out.metered(node.span, stop - start), out.counting(start, stop) as (index, _):
        consume(entries[index])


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
    match node := out.folded(node):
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


@lowers(FORMS, Comprehension)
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


def _as(out: Lowering, variable: nodes.Variable, body: Callable[[], None], value: Bound) -> None:
    if isinstance(value, Expr):
        out.bind(variable, value)
    else:
        out.env[variable] = value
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
    source = out.folded(source)
    if nodes.is_nested(source) and isinstance(source, nodes.Inline):
        out.bind_all(source.bindings)
        each_as(out, variable, source.value, body)
    elif isinstance(source, Apply) and source.op == "components":
        FORMS[source.op](out, source, consume)
    elif nodes.is_nested(source) and (row := _row_in(source)):
        assert isinstance(source, Comprehension)
        walk(out, source.clauses, partial(consume, row))
    elif nodes.is_nested(source):
        FORMS[NESTED](out, source, consume)
    elif tests and (cells := cell_sets.prefiltered(out, variable, source, tests)) and cells.ordered:
        out.each_cell(cells.write(), source.span, consume)
    else:
        out.each(source, consume)


def _row_in(groups: nodes.Expr) -> nodes.Expr | None:
    """Returns each group as a look-up, if the groups have been folded into a table."""
    row = groups.element if isinstance(groups, Comprehension) else None
    return row if isinstance(row, Tabulated) else None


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
    walk(out, node.clauses, lambda: consume(out.value(node.element)))
