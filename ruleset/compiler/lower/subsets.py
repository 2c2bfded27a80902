"""Lowers `subsets`.

A subset has two forms. Rules read it as a buffer. A move stores it as a fixed number of digits,
with NONE in those that it does not need.
"""

from collections.abc import Callable, Iterable

from interpreter import ir
from interpreter.ir import NONE, Expr, Local
from interpreter.runtime.rules import lists
from ruleset.compiler.core.lowering import Buffer, Consumer, Lowering
from ruleset.language.typed import nodes


def each_subset(out: Lowering, node: nodes.Expr, consume: Callable[[Buffer], None]) -> None:
    """Writes a loop over all the subsets of one size, then of the next, and so on.

    The members of each subset are in the order of the collection.
    """
    assert isinstance(node, nodes.Apply)
    members, chosen = members_of(out, node), out.new_buffer(node.type.each, node.span)
    places, size = out.work_array(chosen.array.size, node.span), chosen.length

    def of_size(wanted: Expr) -> None:
        assert isinstance(size, Local)
        out.set(size, wanted)
        with out.counting(0, size) as (index, _):
            out.store(places, index, index)
        with out.loop() as loop, out.metered(node.span):
            out.charge(size, node.span)
            with out.when(take(out, node, members, places, chosen)):
                consume(chosen)
            with out.when(ir.negate(out.call(lists.next_subset, places, size, members.length))):
                out.add(ir.Break(loop))

    each_size(out, node, members, of_size)


def members_of(out: Lowering, node: nodes.Apply) -> Buffer:
    """Writes the collection that the subsets are taken from, without any `none`."""
    source = node.args[0]
    if not source.type.each.optional and isinstance(source, nodes.Constants):
        return out.buffer(source)
    members = out.new_buffer(source.type, node.span)

    def gather(value: Expr) -> None:
        value = out.hold(value)
        with out.when(value.ne(NONE) if source.type.each.optional else ir.TRUE):
            out.push(members, value, source)

    out.each(source, gather)
    return members


def each_size(out: Lowering, node: nodes.Apply, members: Buffer, consume: Consumer) -> None:
    """Writes a loop over the sizes that are asked for, and that there are enough members for."""

    def if_possible(wanted: Expr) -> None:
        wanted = out.hold(wanted)
        with out.when(ir.select(wanted >= 0, wanted <= members.length, 0)):
            consume(wanted)

    _, *sizes = node.args
    if not sizes:
        with out.counting(0, members.length + 1) as (size, _):
            consume(size)
    elif isinstance(sizes[0], nodes.Apply) and sizes[0].op == "range":
        out.each(sizes[0], if_possible)
    else:
        out.each_of(out.buffer(sizes[0]), node.span, if_possible)


def take(
    out: Lowering, node: nodes.Apply, members: Buffer, places: ir.Array, chosen: Buffer
) -> Expr:
    """Fills `chosen` with the members at some places. Returns the test that this subset counts."""
    with out.counting(0, chosen.length) as (index, _):
        out.store(chosen.array, index, members.array[places[index]])
    is_bundle = isinstance(node, nodes.Bundles)
    return _is_first(out, members, places, chosen.length) if is_bundle else ir.TRUE


def _is_first(out: Lowering, members: Buffer, places: ir.Array, size: Expr) -> Expr:
    """Writes the test that a subset takes equal members from the start of their run."""
    is_first, expected = out.local(ir.TRUE), out.local(0)
    with out.counting(0, size) as (index, _):
        place = out.local(places[index])
        before = out.local(members.array[place - place.ne(0)])
        skips_its_like = place.ne(expected) * members.array[place].eq(before)
        out.set(is_first, is_first * skips_its_like.eq(0))
        out.set(expected, place + 1)
    return is_first


def as_digits(out: Lowering, subset: Buffer) -> list[Expr]:
    """Converts a subset from a buffer to the digits of a move."""
    places = range(subset.array.size)
    return [out.hold(ir.select(subset.length > n, subset.array[n], NONE)) for n in places]


def fill(out: Lowering, subset: Buffer, digits: Iterable[Expr]) -> None:
    """Appends the members that a move's digits stand for to a buffer."""
    for digit in map(out.hold, digits):
        with out.when(digit.ne(NONE)):
            out.append(subset, digit)
