"""Lowers the ops from which `language/check/abilities/` builds events, triggers and replacements.

The queue of triggers is two arrays in the state, with a row for each entry. One has the entries'
items, so that resampling can find them, and the other has all their other values.
"""

from functools import partial
from typing import NamedTuple

from interpreter import ir
from interpreter.ir import NONE, Array, Expr
from interpreter.ir.program import ABILITY_IS_DUE
from interpreter.runtime.memory import Signal
from interpreter.runtime.rules import abilities, zones
from ruleset.compiler.core.lowering import FORMS, SCALARS, STATEMENTS, Lowering, lowers
from ruleset.compiler.lower import calls
from ruleset.compiler.lower.statements import EVENT_STEPS, unless_quiet
from ruleset.diagnostics.codes import Code
from ruleset.language.typed import nodes
from ruleset.language.typed.nodes import Apply, Do
from ruleset.spec.text.source import Span

MAX_WAITING = 10_000


class Rows(NamedTuple):
    """One of the queue's two arrays, with the number of values that it has for each entry."""

    array: Array
    width: int


def lay_out(out: Lowering, title: Span) -> None:
    """Adds to the state what the game's abilities need, which is nothing if it has none."""
    layout, upkeep, items = out.layout, out.rules.upkeep, len(out.world.items)
    if out.limits.waiting > MAX_WAITING:
        raise title.error(Code.LIMIT, f"`limits.waiting` can be {MAX_WAITING:,} at most")
    layout.memory |= {
        "runs_abilities": int(upkeep.runs_abilities),
        "watches_moves": int(bool(upkeep.watchers)),
        "moved_items": Array(items + 1),
        "moved_from": Array(items + 1),
        "recent": Array(abilities.RECENT),
        "culprits": Array(abilities.RECENT),
    }
    if upkeep.runs_abilities:
        layout.adopt(layout["culprits"])
        layout.keep("settling")
        layout.keep("waiting")
        for holds_items in (False, True):
            queue(out, holds_items)
    if upkeep.has_events:
        layout.keep("events")
    if upkeep.has_events and upkeep.runs_abilities:
        _replacing(out)


def queue(out: Lowering, holds_items: bool) -> Rows:
    def make() -> Rows:
        upkeep = out.rules.upkeep
        width = upkeep.queued_items if holds_items else upkeep.queued_numbers
        return Rows(out.layout.slots([NONE] * (width * out.limits.waiting), holds_items), width)

    return out.cached(("queue", holds_items), make)


@lowers(STATEMENTS, "enqueue")
def _enqueue(out: Lowering, node: Do) -> None:
    size, limit = out.local(out.get("waiting")), out.limits.waiting
    message = f"more than {limit:,} triggers are waiting; raise `limits.waiting`"
    with out.when(size >= limit):
        out.check(out.get("chain").eq(0), node.span, Code.LIMIT, message)
        message += ", or end the chain of {culprits}"
        out.call(abilities.stop_chain, out.site(node.span, Code.ENDLESS, message))
    for holds_items in (False, True):
        array, width = queue(out, holds_items)
        own = (arg for arg in node.args if (arg.type.kind == "item") == holds_items)
        for column, arg in enumerate(own):
            out.store(array, size * width + column, out.value(arg))
    out.put("waiting", size + 1)


@lowers(STATEMENTS, "dequeue")
def _dequeue(out: Lowering, node: Do) -> None:
    out.charge(out.get("waiting"), node.span)
    for array, width in (queue(out, False), queue(out, True)):
        if width:
            out.call(abilities.drop_first, array, width)
    out.put("waiting", out.get("waiting") - 1)


@lowers(SCALARS, "waiting")
def _waiting(out: Lowering, node: Apply) -> Expr:
    """Reads one column of the queue's first entry."""
    return queue(out, node.type.kind == "item").array[out.value(node.args[0])]


@lowers(SCALARS, "is_waiting")
def _is_waiting(out: Lowering, node: Apply) -> Expr:
    return out.get("waiting") > 0


@lowers(STATEMENTS, nodes.Settle)
def _settle(out: Lowering, node: nodes.Settle) -> None:
    assert node.needed
    is_due = out.either(out.get("settling"), lambda: ir.FALSE, partial(out.value, node.needed))
    with out.when(is_due, ABILITY_IS_DUE):
        calls.invoke(out, node, "settle")


@lowers(STATEMENTS, "begin_chain")
def _begin_chain(out: Lowering, node: Do) -> None:
    out.put("chain", 0)


@lowers(STATEMENTS, nodes.TakeEffect)
def _take_effect(out: Lowering, node: nodes.TakeEffect) -> None:
    world, kind, limit = out.world, node.holder.type.kind, out.limits.chain
    if kind in ("item", "cell"):
        holder = out.held(node.holder)
        number = holder if kind == "item" else holder + len(world.items)
        out.charge(EVENT_STEPS, node.span)
        with out.when(ir.TRACKING), unless_quiet(out):
            audience: Expr = ir.Const(out.layout.everyone)
            if kind == "item":
                seen = out.call(zones.in_sight, holder)
                audience = ir.binary("|", seen, out.layout["known"][holder])
            out.emit(Signal.TOOK_EFFECT, audience, number)
    else:
        number = ir.Const(len(world.items) + len(world.zones) + len(out.ability_names))
        out.ability_names.append(node.label)
    if node.in_chain:
        message = (
            f"{limit:,} abilities have run in a row with no decision, and the chain of "
            "{culprits} goes on; make one of them stop, or raise `limits.chain`"
        )
        out.call(abilities.count_ability, number, limit, out.site(node.span, Code.ENDLESS, message))


def _replacing(out: Lowering) -> tuple[Array, Array, Array]:
    """The replacement that is running for each event that is happening.

    The arrays have its number, its holder if that is an item, and its holder if it is not.
    """

    def make() -> tuple[Array, Array, Array]:
        numbers, items, others = (
            out.layout.slots([NONE] * out.limits.events, holds) for holds in (False, True, False)
        )
        return numbers, items, others

    return out.cached("replacing", make)


@lowers(STATEMENTS, "begin_replacing", "end_replacing")
def _set_replacing(out: Lowering, node: Do) -> None:
    (numbers, items, others), row = _replacing(out), out.local(out.get("events") - 1)
    for array in (numbers, items, others) if node.op == "end_replacing" else ():
        out.store(array, row, NONE)
    if node.op == "begin_replacing":
        number, holder = node.args
        out.store(numbers, row, out.value(number))
        out.store(items if holder.type.kind == "item" else others, row, out.value(holder))


@lowers(SCALARS, "is_replacing")
def _is_replacing(out: Lowering, node: Apply) -> Expr:
    (numbers, items, others), found = _replacing(out), out.local(ir.FALSE)
    number, holder = map(out.held, node.args)
    holders = items if node.args[1].type.kind == "item" else others
    with out.counting(0, out.get("events") - 1) as (row, _), out.when(numbers[row].eq(number)):
        out.set(found, ir.select(found, 1, holders[row].eq(holder)))
    return found


def _result(out: Lowering, number: int) -> Array:
    return out.cached(("handed back", number), lambda: Array(1))


@lowers(STATEMENTS, "hand_back")
def _hand_back(out: Lowering, node: Do) -> None:
    for number, arg in enumerate(node.args):
        out.store(_result(out, number), 0, out.value(arg))


@lowers(SCALARS, "handed_back")
def _handed_back(out: Lowering, node: Apply) -> Expr:
    assert isinstance(node.args[0], nodes.Const)
    return _result(out, node.args[0].value)[0]


@lowers(SCALARS, "has_bit")
def _has_bit(out: Lowering, node: Apply) -> Expr:
    bits, number = map(out.value, node.args)
    return ir.binary("&", ir.binary(">>", bits, number), 1)


@lowers(FORMS, nodes.Upkeep)
def _after_moving(out: Lowering) -> None:
    """Writes the call that follows a statement which moves items, and makes their events happen."""

    def write() -> None:
        layout = out.layout
        with out.counting(0, out.get("moved_count")) as (index, _):
            item = out.local(layout["moved_items"][index])
            source, target = out.local(layout["moved_from"][index]), out.local(layout["zone"][item])
            for kind, watcher in out.rules.upkeep.watchers.items():
                is_of_kind = ir.select(item >= kind.items.start, item < kind.items.stop, 0)
                with out.when(ir.select(source.ne(target), is_of_kind, 0)):
                    out.env = dict(zip(watcher.params, (item, source, target), strict=True))
                    with out.probes.inside(watcher, marked=False):
                        out.run(watcher.body)
        out.put("moved_count", 0)

    if out.rules.upkeep.watchers:
        out.call(out.function("after_moving", 0, write))
        for watcher in out.rules.upkeep.watchers.values():
            out.probes.called(watcher)
