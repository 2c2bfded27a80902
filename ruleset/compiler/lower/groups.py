"""Lowers collections of collections. Each inner collection is called a group.

Like any collection, one of these is walked as it is worked out, if that is possible. To be kept, it
is gathered into `Groups`, which has all the groups' entries end to end.
"""

from collections.abc import Callable
from functools import partial
from itertools import accumulate, chain

from interpreter import ir
from interpreter.ir import LARGEST, NONE, Const, Expr, Local
from ruleset.compiler.core.lowering import BUFFERS, FORMS, Buffer, Groups, Lowering, lowers
from ruleset.compiler.lower.collections import NESTED, each_as, walk
from ruleset.compiler.lower.subsets import each_subset
from ruleset.diagnostics.codes import Code
from ruleset.language.typed import nodes, types
from ruleset.language.typed.nodes import Apply, Comprehension, Constants
from ruleset.language.typed.types import MAX_KEPT
from ruleset.spec.text.source import Span

GroupConsumer = Callable[[Buffer], None]


@lowers(FORMS, NESTED)
def each_group(out: Lowering, node: nodes.Expr, consume: GroupConsumer) -> None:
    """Writes a loop over the groups. `consume` is called once, and must not change its buffer."""
    node = out.folded(node)
    if isinstance(node, nodes.Inline):
        out.bind_all(node.bindings)
        each_group(out, node.value, consume)
    elif nodes.is_subsets(node):
        each_subset(out, node, consume)
    elif isinstance(node, Apply) and node.op == "components":
        group = nodes.Variable("", node.type.each)
        members = nodes.Use(group.type, node.span, 0, group)
        each_as(out, group, node, lambda: consume(out.buffer(members)))
    elif isinstance(node, Comprehension):
        walk(out, node.clauses, lambda: consume(out.buffer(node.element)))
    else:
        groups = gather(out, node)
        steps = groups.ends[groups.length] + groups.length
        with out.metered(node.span, steps), out.counting(0, groups.length) as (index, _):
            one = out.new_buffer(node.type.each, node.span)
            _fill(out, one, groups, index)
            consume(one)


@lowers(FORMS, Groups)
def gather(out: Lowering, node: nodes.Expr) -> Groups:
    """Lowers a collection of collections into `Groups`, which the caller must not change."""
    match node:
        case nodes.Inline():
            out.bind_all(node.bindings)
            return gather(out, node.value)
        case nodes.Use() if isinstance(kept := out.env[node.variable], Groups):
            return kept
        case Apply(op="groups") if all(isinstance(group, Constants) for group in node.args):
            fixed = [group.values for group in node.args if isinstance(group, Constants)]
            ends = out.table(accumulate(map(len, fixed), initial=0))
            return Groups(out.table(chain(*fixed)), ends, Const(len(fixed)))
    each = node.type.each
    joined = nodes.Expr(types.list_of(each.each, node.type.high * each.high), node.span, 0)
    entries = out.new_buffer(joined.type, node.span)
    ends, count = out.work_array(min(node.type.high, MAX_KEPT) + 1, node.span), out.local(0)
    out.store(ends, 0, 0)

    def close() -> None:
        if node.type.high > MAX_KEPT:
            message = f"a collection that is kept can have {MAX_KEPT:,} entries at most"
            out.check(count.eq(MAX_KEPT), node.span, Code.LIMIT, message)
        out.set(count, count + 1)
        out.store(ends, count, entries.length)

    _add(out, node, partial(out.push, entries, node=joined), close)
    return Groups(entries.array, ends, count)


def _add(
    out: Lowering, node: nodes.Expr, push: Callable[[Expr], None], close: Callable[[], None]
) -> None:
    """Pushes the entries of each group in turn, and closes the group after them."""

    def copy(group: Buffer) -> None:
        out.each_of(group, node.span, push)
        close()

    match node:
        case _ if not nodes.is_nested(node):
            pass  # Only `[]` can stand for a collection of collections without being one.
        case Apply(op="groups"):
            for group in node.args:
                out.each(group, push)
                close()
        case Apply(op="join"):
            for side in node.args:
                _add(out, side, push, close)
        case Apply(op="if", args=(test, *sides)):
            for block, side in zip(out.branches(out.value(test)), sides, strict=True):
                with out.into(block):
                    _add(out, side, push, close)
        case _:
            each_group(out, node, copy)


def _fill(out: Lowering, buffer: Buffer, groups: Groups, index: Expr) -> None:
    """Writes code that appends one group's entries to a buffer."""
    with out.counting(groups.ends[index], out.hold(groups.ends[index + 1])) as (place, _):
        out.append(buffer, groups.entries[place])


def count_groups(out: Lowering, node: nodes.Expr) -> Expr:
    if isinstance(out.folded(node), nodes.Use):
        return gather(out, node).length
    total = out.local(0)
    each_group(out, node, lambda _: out.set(total, total + 1))
    return total


def has_no_groups(out: Lowering, node: nodes.Expr) -> Expr:
    is_empty = out.local(ir.TRUE)
    with out.once() as search:

        def found(_: Buffer) -> None:
            out.set(is_empty, ir.FALSE)
            out.add(ir.Break(search))

        each_group(out, node, found)
    return is_empty


@lowers(BUFFERS, "nth")
def _nth(out: Lowering, node: Apply) -> Buffer:
    groups, index = gather(out, node.args[0]), out.held(node.args[1])
    index = out.hold(ir.select(index < 0, index + groups.length, index))
    result = out.new_buffer(node.type, node.span)
    with out.when(ir.select(index >= 0, index < groups.length, 0)):
        _fill(out, result, groups, index)
        out.charge(result.length, node.span)
    return result


@lowers(BUFFERS, "first")
def _first(out: Lowering, node: Apply) -> Buffer:
    result = out.new_buffer(node.type, node.span)
    with out.once() as search:

        def found(group: Buffer) -> None:
            _replace(out, result, group, node.span)
            out.add(ir.Break(search))

        each_group(out, node.args[0], found)
    return result


@lowers(BUFFERS, "best", "worst")
def _extreme(out: Lowering, node: Apply) -> Buffer:
    (members,) = node.args
    assert isinstance(members, Comprehension) and members.key
    key = members.key
    beats = ">" if node.op == "best" else "<"
    result = out.new_buffer(node.type, node.span)
    record = out.local(NONE if beats == ">" else LARGEST + 1)

    def consider() -> None:
        group, value = out.buffer(members.element), out.held(key)
        with out.when(ir.binary(beats, value, record)):
            out.set(record, value)
            _replace(out, result, group, node.span)

    walk(out, members.clauses, consider)
    return result


def _replace(out: Lowering, target: Buffer, source: Buffer, span: Span) -> None:
    assert isinstance(target.length, Local)
    out.set(target.length, 0)
    out.each_of(source, span, partial(out.append, target))
