"""Lowers the statements that do not decide: assignments, control flow, moving items, and `say`."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from typing import cast

from interpreter import ir
from interpreter.decode.events import END_OF_BLANK
from interpreter.ir import Expr, Local
from interpreter.ir.builder import LONGEST_CHAIN
from interpreter.ir.program import Sentence
from interpreter.runtime.memory import Signal
from interpreter.runtime.rules import exchange, turns, zones
from ruleset.compiler.bitboards import occupancy
from ruleset.compiler.core.lowering import SCALARS, STATEMENTS, Lowering, lowers, sort_of
from ruleset.compiler.lower import laying
from ruleset.compiler.lower.collections import each_as
from ruleset.compiler.lower.scalars import slot_of
from ruleset.diagnostics.codes import Code
from ruleset.language.analysis.purity import cannot_fault
from ruleset.language.typed import nodes, types
from ruleset.language.typed.nodes import Do
from ruleset.language.typed.types import Type

# The base price in steps of one event. It is high so that an endless loop leaves a small log.
EVENT_STEPS = 40


@lowers(STATEMENTS, nodes.Run)
def _run(out: Lowering, node: nodes.Run) -> None:
    out.bind_all(node.bindings)
    out.run(node.body)


@lowers(SCALARS, nodes.Computed)
def _computed(out: Lowering, node: nodes.Computed) -> Expr:
    with out.probes.tracer.scope(computing=True) if out.probes.tracer else nullcontext():
        for statement in node.body:
            out.lower(statement)  # No designer wrote these, so only the lines in them are marked.
    return out.value(node.value)


@lowers(STATEMENTS, nodes.Assign)
def _assign(out: Lowering, node: nodes.Assign) -> None:
    if isinstance(node.target, nodes.Read):
        array, index = slot_of(out, node.target)
        index = out.hold(index)
        if node.old:
            out.bind(node.old, array[index])
        out.store(array, index, out.value(node.value))
        occupancy.update_flag(out, node.target.field, index)
        if is_due := out.layout.expiring.get(node.target.field):
            out.store(is_due, 0, 1)
        if node.target.field is out.world.flow["next_player"] and out.world.eliminates:
            out.put("redirected", 1)
        if node.target.holder and node.target.field.scope == "item":
            field = node.target.field
            item = ir.binary("//", index, field.width) + field.first
            _note_change(out, node.target, item)
            if field is out.world.owner:
                out.call("note_top", out.layout["zone"][item])
    else:
        local = out.value(node.target)
        assert isinstance(local, Local)
        if node.old:
            out.bind(node.old, local)
        out.set(local, out.value(node.value))


def _note_change(out: Lowering, target: nodes.Read, item: Expr) -> None:
    """Records which seats did not see an item's var change, so that resampling redraws it."""
    assert target.holder
    if nodes.is_row(target.holder):
        kind = next(k for k in out.world.kinds.values() if target.field in k.fields.values())
    else:
        kind = out.world.kind_of(target.holder.type)
    if unseen := out.layout.altered.get((kind, target.field)):
        out.charge(item_steps(out, kind.type), target.span)
        blind = out.call(zones.untracked if target.field.lasting else zones.alter, item)
        out.store(unseen, 0, ir.binary("|", unseen[0], blind))


@lowers(STATEMENTS, nodes.If, nodes.Modify)
def _if(out: Lowering, node: nodes.If) -> None:
    if len(node.arms) > LONGEST_CHAIN:
        with out.once() as chain:
            for test, body in node.arms:
                with out.when(out.value(test), test.span.words):
                    out.run(body)
                    out.add(ir.Break(chain))
            out.run(node.otherwise)
        return
    (test, body), *others = node.arms
    then, otherwise = out.branches(out.value(test), test.span.words)
    with out.into(then):
        out.run(body)
    with out.into(otherwise):
        rest = nodes.If(node.span, node.effects, tuple(others), node.otherwise)
        out.run((rest,) if others else node.otherwise)


@contextmanager
def _breakable(out: Lowering, loop: ir.Loop) -> Iterator[None]:
    out.loops.append(loop)
    yield
    out.loops.pop()


@lowers(STATEMENTS, "break")
def _break(out: Lowering, node: Do) -> None:
    out.add(ir.Break(out.loops[-1]))


@lowers(STATEMENTS, nodes.While)
def _while(out: Lowering, node: nodes.While) -> None:
    outer, out.looping = out.looping, node.test.span
    # Steps that run out inside a function are blamed on the `while` that is running, if any.
    calls = (isinstance(part, nodes.Call | nodes.Invoke) for part in nodes.walk(node, calls=False))
    records_site = out.in_function or any(calls)
    with out.loop() as loop, out.metered(node.test.span), _breakable(out, loop):
        if records_site:
            out.put("loop_site", out.endless_site(node.test.span))
        with out.when(ir.negate(out.value(node.test)), f"not ({node.test.span.words})"):
            out.add(ir.Break(loop))
        out.run(node.body)
    if records_site:
        out.put("loop_site", 0)
    out.looping = outer


@lowers(STATEMENTS, nodes.For)
def _for(out: Lowering, node: nodes.For) -> None:
    def body() -> None:
        if node.effects & nodes.DECIDES:
            out.name_loop(f"next {node.variable.name or 'time'}")
        out.run(node.body)

    def consume(value: Expr) -> None:
        if is_repeat and isinstance(value, ir.Local):
            out.layout.pass_counters[value] = None
            each = node.source.type.each
            is_fixed = all(isinstance(end, nodes.Const) for end in nodes.children(node.source))
            out.layout.pass_limits[value] = each.high if is_fixed else 0
        out.bind(node.variable, value)
        body()

    source = node.source
    if nodes.is_nested(source) and node.effects & nodes.WRITES and _is_lazy(source):
        # The body could change what the later groups are made from, so they are all kept first.
        kept = nodes.Variable("", source.type)
        out.bind_all(((kept, source),))
        source = nodes.Use(source.type, source.span, 0, kept)
    counts = isinstance(source, nodes.Apply) and source.op == "range"
    is_fixed = counts or isinstance(source, nodes.Constants) or nodes.is_nested(source)
    is_repeat = is_fixed and node.variable.type.kind == "int" and not node.variable.name
    with out.once() as loop, _breakable(out, loop):
        if is_repeat:
            out.each(source, consume)
        elif is_fixed or not node.effects & nodes.WRITES:
            each_as(out, node.variable, source, body)
        else:
            out.each_of(out.buffer(source), source.span, consume)


def _is_lazy(source: nodes.Expr) -> bool:
    """Whether a collection of collections works out each group only when the loop reaches it."""
    if isinstance(source, nodes.Inline):
        return _is_lazy(source.value)
    return isinstance(source, nodes.Comprehension)


def item_steps(out: Lowering, item: Type) -> int:
    """Returns the steps to charge for an event that involves one item.

    Updating what each seat knows may visit every item of the kind, and every zone that shows its
    top item.
    """
    items = len(out.world.kind_of(item).items) if item.kind == "item" else 0
    return EVENT_STEPS + (items + out.layout["top_zones"].size) // 4


@lowers(STATEMENTS, "move_one", "move_many", "move_copy")
def _move(out: Lowering, node: Do) -> None:
    what, where, underneath, *depth = node.args
    steps = item_steps(out, where.type.each)
    followers = _followers(out, what)
    if node.op == "move_many":
        items = out.buffer(what, present=True)
        args: tuple[Expr | ir.Array, ...] = items.array, items.length, out.value(where)
        out.charge(items.length * steps, node.span)
    elif node.op == "move_copy":
        copies, zone = out.buffer(what), out.held(where)
        copy = out.call(zones.spare_copy, copies.array, copies.length, zone, out.value(underneath))
        args = copy, zone
        out.charge(steps, node.span)
    else:
        args = out.value(what), out.value(where)
        out.charge(steps, node.span)
    if laying.needs_care(out, node):
        args = tuple(out.hold(arg) if isinstance(arg, Expr) else arg for arg in args)
        first, zone = args[0], cast(Expr, args[-1])
        if isinstance(first, Expr):
            laying.prepare(out, node, first, zone)
        else:
            out.each_of(
                items, node.span, lambda item: laying.prepare(out, node, out.hold(item), zone)
            )
    if depth:
        _move_into(out, node, args, followers)
        return
    mover = zones.move_many if node.op == "move_many" else zones.move_one
    out.call(mover, *args, out.value(underneath), followers)


def _move_into(
    out: Lowering, node: Do, args: tuple[Expr | ir.Array, ...], followers: Expr | int
) -> None:
    """Writes a `move` with an `at`. `args` are the item, or an array and a length, and the zone."""
    _, where, underneath, depth = node.args
    args = tuple(out.hold(arg) if isinstance(arg, Expr) else arg for arg in args)
    if node.op != "move_many":
        item, zone = args
        assert isinstance(item, Expr)
        packet = out.work_array(1, node.span, holds_items=True)
        out.store(packet, 0, item)
        args = packet, ir.Const(1), zone
    place, count = out.held(depth), args[1]
    assert isinstance(count, Expr)
    if depth.type.low < 1:
        message = f"`{depth.span.words}` is below 1 here, but `at` counts from 1"
        out.check(place < 1, depth.span, Code.RANGE, message)
    out.charge(count * len(out.world.kind_of(where.type.each).items), node.span)
    by_chance = int(bool(depth.effects & nodes.CHANCE))
    out.call(exchange.move_into, *args, out.value(underneath), followers, place, by_chance)


def _followers(out: Lowering, items: nodes.Expr) -> Expr | int:
    """Returns the seats that can tell which places some items are taken from.

    Where a player can know an item only in part, they pick it by its place, and so can follow it.
    """
    if nodes.by_position(items):
        return out.layout.everyone
    picks = out.cached("picks", lambda: {p for a in out.rules.actions for p, _ in a.picks})
    if isinstance(items, nodes.Apply) and items.op == "need":
        items = items.args[0]
    if not (isinstance(items, nodes.Use) and items.variable in picks):
        return 0
    each = items.type.single
    if each.kind != "item":
        return 0
    kind = out.world.kind_of(each)
    outward = any(zone.visible == "others" and zone.kind is kind for zone in out.world.zones)
    return ir.binary("<<", 1, out.me) if outward or out.world.shows_in_part(kind) else 0


@lowers(STATEMENTS, "swap_items")
def _swap_items(out: Lowering, node: Do) -> None:
    followers = [_followers(out, item) for item in node.args]
    items = [out.held(item) for item in node.args]
    out.charge(4 * item_steps(out, node.args[0].type), node.span)
    out.call(exchange.swap_items, *items, *followers)


@lowers(STATEMENTS, "swap_zones", "rotate")
def _pass_on(out: Lowering, node: Do) -> None:
    first, second = map(out.held, node.args)
    places = out.new_buffer(types.list_of(types.INT, max(2, out.world.players)), node.span)
    if node.op == "rotate":
        with out.counting(0, out.world.players) as (seat, _), out.when(out.layout["active"][seat]):
            out.append(places, first + seat)
    else:
        with out.when(first.ne(second)):
            out.append(places, first)
            out.append(places, second)
    items = len(out.world.kind_of(node.args[0].type.each).items)
    out.charge(EVENT_STEPS + items * (places.array.size + 8), node.span)
    out.call(exchange.pass_on, places.array, places.length, second if node.op == "rotate" else 1)


@lowers(STATEMENTS, "shuffle")
def _shuffle(out: Lowering, node: Do) -> None:
    out.may_draw(len(out.world.kind_of(node.args[0].type.each).items))
    zone = out.held(node.args[0])
    out.charge(out.layout["count"][zone] * 4 + item_steps(out, node.args[0].type.each), node.span)
    out.call(zones.shuffle, zone)


@lowers(STATEMENTS, "eliminate")
def _eliminate(out: Lowering, node: Do) -> None:
    out.charge(EVENT_STEPS, node.span)
    out.call(turns.eliminate, out.value(node.args[0]))


@lowers(STATEMENTS, "end_turn")
def _end_turn(out: Lowering, node: Do) -> None:
    out.put("loop_site", 0)  # Any `while` that is running is left too.
    for statement in out.end_turn:
        out.add(statement)


@contextmanager
def unless_quiet(out: Lowering) -> Iterator[None]:
    """Makes the code inside run only in real play, and not while `ensure` is trying a move."""
    tried = out.cached("tried", lambda: any(action.ensure for action in out.rules.actions))
    with out.when(out.get("quiet").eq(0) if tried else ir.TRUE):
        yield


def emit_value(out: Lowering, type: Type, value: Expr) -> None:
    """Writes a value to the log, preceded by the bit mask of the seats that may be told it."""
    value = out.hold(value)
    out.emit(out.call(zones.audience, value) if type.kind == "item" else out.layout.everyone, value)


@lowers(STATEMENTS, nodes.Say)
def _say(out: Lowering, node: nodes.Say) -> None:
    with unless_quiet(out):
        tell(out, node, Signal.SAID, ir.Const(out.layout.everyone))


def tell(out: Lowering, node: nodes.Say, signal: Signal, audience: Expr) -> None:
    """Writes a sentence and the values of its blanks to the log.

    A blank that can fault is evaluated even when no log is kept, so that a game faults in the same
    way whether or not anyone is watching.
    """
    sorts = tuple(sort_of(blank.type) for blank in node.blanks)
    out.sentences.append(Sentence(node.texts, sorts, node.span.whole))
    out.charge(EVENT_STEPS, node.span)
    out.emit(signal, len(out.sentences) - 1, audience)
    for blank in node.blanks:
        with out.when(ir.TRACKING if cannot_fault(blank) else ir.TRUE):
            if blank.type.is_scalar:
                emit_value(out, blank.type, out.value(blank))
            else:
                out.each(blank, partial(emit_value, out, blank.type.each))
        out.emit(END_OF_BLANK)
