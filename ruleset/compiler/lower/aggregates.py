"""Lowers the built-ins that consume a collection."""

from collections.abc import Callable
from functools import partial

from interpreter import ir
from interpreter.ir import LARGEST, NONE, Expr, bits
from interpreter.ir.builder import LONGEST_CHAIN
from interpreter.runtime.rules import game_rng, lists
from ruleset.compiler.bitboards import cell_sets
from ruleset.compiler.bitboards.cell_tests import set_with
from ruleset.compiler.core.folding import Tabulated
from ruleset.compiler.core.lowering import BUFFERS, SCALARS, Buffer, Lowering, lowers
from ruleset.compiler.lower import groups
from ruleset.compiler.lower.collections import row_of, run_of, walk
from ruleset.compiler.lower.scalars import by_chance, check_overflow
from ruleset.language.analysis.purity import cannot_fault
from ruleset.language.typed import nodes, types
from ruleset.language.typed.nodes import Apply, Comprehension, Constants


def each_keyed(out: Lowering, node: nodes.Expr, consume: Callable[[Expr, Expr], None]) -> None:
    """Writes a loop over each entry and its sort key. With no key given, the entry is its own."""
    if isinstance(node, Comprehension) and (key := node.key):
        walk(out, node.clauses, lambda: consume(out.held(node.element), out.held(key)))
    elif isinstance(node, Apply) and node.op == "join" and not node.effects:
        for side in node.args:  # Running over each side in turn needs no buffer for the whole.
            out.each_present(side, lambda value: consume(value, value))
    else:
        out.each_present(node, lambda value: consume(value, value))


@lowers(BUFFERS, "sorted")
def _sorted(out: Lowering, node: Apply) -> Buffer:
    values = out.new_buffer(node.type, node.span)
    keys = out.new_buffer(types.list_of(types.INT, node.type.high), node.span)

    def consume(value: Expr, key: Expr) -> None:
        out.push(values, value, node)
        out.push(keys, key, node)

    each_keyed(out, node.args[0], consume)
    out.charge(ir.binary(">>", values.length * values.length, 2), node.span)
    out.call(lists.sort, values.array, keys.array, values.length)
    return values


@lowers(BUFFERS, "distinct")
def _distinct(out: Lowering, node: Apply) -> Buffer:
    values, keys = (out.new_buffer(node.type, node.span) for _ in range(2))

    def consume(value: Expr, key: Expr) -> None:
        is_known = out.local(0)
        out.each_of(keys, node.span, lambda old: out.set(is_known, is_known + old.eq(key)))
        with out.when(ir.negate(is_known)):
            out.push(values, value, node)
            out.push(keys, key, node)

    each_keyed(out, node.args[0], consume)
    return values


@lowers(SCALARS, "best", "worst", "max", "min")
def _extreme(out: Lowering, node: Apply) -> Expr:
    beats = ">" if node.op in ("best", "max") else "<"
    winner, record = out.local(NONE), out.local(NONE if beats == ">" else LARGEST + 1)

    def consume(value: Expr, key: Expr) -> None:
        with out.when(ir.binary(beats, key, record)):
            out.set(record, key)
            out.set(winner, value)

    if len(node.args) == 1:
        each_keyed(out, node.args[0], consume)
    else:
        for value in [out.held(arg) for arg in node.args]:
            consume(value, value)
    return winner


def _add_without_a_branch(
    out: Lowering, node: nodes.Expr, total: ir.Local, amount: Callable[[nodes.Expr], Expr]
) -> bool:
    """Adds up a comprehension whose last `if` is trivial. Returns whether it is one of those."""
    if not isinstance(node := out.folded(node), Comprehension) or node.element.type.optional:
        return False
    (*others, (variable, test)), element = node.clauses, node.element
    # A filter on cells may become a bitboard, which is quicker still.
    is_of_cells = any(one and one.type.kind == "cell" for one, _ in others)
    if variable or is_of_cells or not (out.is_trivial(test) and out.is_trivial(element)):
        return False
    walk(out, (*others,), lambda: out.set(total, total + amount(element) * out.value(test).ne(0)))
    return True


@lowers(SCALARS, "count")
def _count(out: Lowering, node: Apply) -> Expr:
    members = node.args[0]
    if nodes.is_nested(members):
        return groups.count_groups(out, members)
    if isinstance(members, Apply) and members.op == "items":
        return out.layout["count"][out.value(members.args[0])]
    if cells := cell_sets.plan(out, members):
        return bits.size(cells.write().members)
    if isinstance(members := out.folded(members), Tabulated):
        _, start, stop = row_of(out, members)
        return stop - start
    if isinstance(members, nodes.Use):
        return out.buffer(members).length
    total = out.local(0)
    if not _add_without_a_branch(out, members, total, lambda _: ir.TRUE):
        out.each(members, lambda _: out.set(total, total + 1))
    return total


@lowers(SCALARS, "sum")
def _sum(out: Lowering, node: Apply) -> Expr:
    total = out.local(0)
    if not _add_without_a_branch(out, node.args[0], total, out.value):
        out.each_present(node.args[0], lambda value: out.set(total, total + value))
    safe = node.type.low > -LARGEST and node.type.high < LARGEST
    return total if safe else check_overflow(out, total, node.span)


def _find(
    out: Lowering, members: nodes.Expr, test: Callable[[Expr], Expr], present: bool = False
) -> tuple[Expr, Expr]:
    """Writes a search. Returns whether any entry passes the test, and the first that does."""
    found, first = out.local(0), out.local(NONE)
    with out.once() as search:

        def consume(value: Expr) -> None:
            with out.when(test(value)):
                out.set(found, 1)
                out.set(first, value)
                out.add(ir.Break(search))

        (out.each_present if present else out.each)(members, consume)
    return found, first


@lowers(SCALARS, "any")
def _any(out: Lowering, node: Apply) -> Expr:
    if cells := cell_sets.passing(out, node.args[0], True):
        return cell_sets.has_any(cells)
    return _find(out, node.args[0], lambda value: value, present=True)[0]


@lowers(SCALARS, "all")
def _all(out: Lowering, node: Apply) -> Expr:
    if cells := cell_sets.passing(out, node.args[0], False):
        return ir.negate(cell_sets.has_any(cells))
    return ir.negate(_find(out, node.args[0], ir.negate, present=True)[0])


@lowers(SCALARS, "first")
def _first(out: Lowering, node: Apply) -> Expr:
    if cells := out.ordered_cells(node.args[0]):
        return cell_sets.first_of(out, cells)
    return _find(out, node.args[0], lambda _: ir.TRUE)[1]


@lowers(SCALARS, "empty")
def _empty(out: Lowering, node: Apply) -> Expr:
    members = node.args[0]
    if nodes.is_nested(members):
        return groups.has_no_groups(out, members)
    if isinstance(members, Apply) and members.op == "items":
        return _count(out, node).eq(0)
    if cells := cell_sets.plan(out, members):
        return ir.negate(cell_sets.has_any(cells))
    return ir.negate(_find(out, members, lambda _: ir.TRUE)[0])


@lowers(SCALARS, "in")
def _contains(out: Lowering, node: Apply) -> Expr:
    return contains(out, node.args[1], out.held(node.args[0]))


def contains(out: Lowering, members: nodes.Expr, value: Expr) -> Expr:
    """Writes the test that a value is in a collection, without a loop where that is possible."""
    match members := out.folded(members):
        case nodes.Inline():
            out.bind_all(members.bindings)
            return contains(out, members.value, value)
        case Apply(op="items", args=(zone,)):
            return ir.select(value.eq(NONE), 0, out.layout["zone"][value].eq(out.held(zone)))
        case Apply(op="join") if all(map(cannot_fault, members.args)):
            return out.chain(False, [partial(contains, out, part, value) for part in members.args])
        case Apply(op="range", args=(low, high)):
            return ir.select(value >= out.held(low), value <= out.held(high), 0)
        case Apply(op="list", args=elements) if len(elements) <= LONGEST_CHAIN:
            tests = [value.eq(out.held(element)) for element in elements]
            return out.chain(False, [partial(ir.lift, test) for test in tests])
        case Constants() if (run := run_of(members.values)) is not None:
            return ir.select(value >= run.start, value < run.stop, 0)
    if cells := cell_sets.plan(out, members):
        if cells.meets:
            return cells.meets(set_with(out, cells.board, value))
        return cell_sets.includes(out, cells.write(), value)
    return _find(out, members, value.eq)[0]


@lowers(SCALARS, "nth")
def _nth(out: Lowering, node: Apply) -> Expr:
    buffer, index = out.buffer(node.args[0]), out.held(node.args[1])
    index = out.hold(ir.select(index < 0, index + buffer.length, index))
    inside = ir.select(index >= 0, index < buffer.length, 0)
    return out.hold(ir.select(inside, buffer.array[index], NONE))


@lowers(SCALARS, "random")
def _random(out: Lowering, node: Apply) -> Expr:
    buffer = out.buffer(node.args[0])
    out.may_draw(buffer.array.size)

    def draw() -> Expr:
        return buffer.array[out.call(game_rng.draw, buffer.length)]

    def possible(wanted: Expr) -> Expr:
        found = out.local(0)
        out.each_of(buffer, node.span, lambda v: out.set(found, ir.select(v.eq(wanted), 1, found)))
        return found

    return out.either(
        buffer.length > 0, lambda: by_chance(out, node, draw, possible), lambda: ir.NOTHING
    )
