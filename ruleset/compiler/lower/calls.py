"""Lowers calls to defines, effects and formulas, and writes each function that is called.

A function that cannot decide becomes an ordinary function of the IR. It takes `me`, if there is
one, and then a number for each param. A collection is copied to an inbox that belongs to the param,
and its length is passed. A collection that is returned goes through an outbox in the same way.

A function that can decide becomes a routine of the phase graph: see `routines.py`.

A function with a value does not trap on a fault. It returns `FAULT` plus the site, and its caller
raises that as its own fault. So a fault can be deferred or caught just as if the code were inlined.
"""

from collections.abc import Sequence
from functools import partial
from itertools import count

from interpreter import ir
from interpreter.ir import LARGEST, NONE, Array, Const, Expr, Local
from ruleset.compiler.core.drafts import Jump, Routine
from ruleset.compiler.core.frames import Frame, Pool
from ruleset.compiler.core.lowering import BUFFERS, SCALARS, STATEMENTS, Buffer, Lowering, lowers
from ruleset.compiler.lower import routines
from ruleset.diagnostics import counted
from ruleset.diagnostics.codes import Code
from ruleset.language.analysis.call_graph import limit_of
from ruleset.language.typed import nodes
from ruleset.language.typed.nodes import DECIDES, ENDS_TURN, ME, Call, Function, Invoke
from ruleset.language.typed.size import Owner
from ruleset.language.typed.types import MAX_KEPT, Type
from ruleset.spec.text.source import Span

FAULT = LARGEST + 1
MOST_HOT_SCRIPTS = 32  # If an effect has more scripts, each runs too seldom to be worth optimising.

TOO_DEEP = {
    "nesting": "this would make more than {} run one inside another; rule that out",
    "events": "this would make more than {} happen one inside another; rule that out",
    "depth": "this would go more than {} deep; make the define stop sooner",
}


@lowers(SCALARS, Call, nodes.StatValue)
def _call(out: Lowering, node: Call) -> Expr:
    out.probes.called(node.function)
    result = _run(out, node)
    with out.when(result >= FAULT):
        out.fault(result - FAULT)
    return result


@lowers(BUFFERS, Call)
def _call_for_collection(out: Lowering, node: Call) -> Buffer:
    outbox, length = _box(out, node.function, None), _call(out, node)
    return _copy_to_frame(out, Buffer(outbox, length), node.type, node.span)


@lowers(STATEMENTS, Invoke)
def invoke(out: Lowering, node: Invoke, words: str = "") -> None:
    """Writes a call to a function that has statements. `words` label its edge in the graph."""
    function = node.function
    args = _pass(out, node)
    has_code: Expr = ir.TRUE
    if (field := function.field) and field.type.optional:
        has_code = out.layout.field(field)[args[function.has_me] - field.first].ne(NONE)
    out.probes.called(function)
    with out.when(has_code):
        if function.effects & DECIDES:
            counter = _check_depth(out, node)
            routines.enter(out, _routine(out, function), args, words or node.span.words, counter)
        else:
            _run(out, node, args)
        if function.effects & ENDS_TURN:
            routines.keep_unwinding(out)


@lowers(STATEMENTS, nodes.Cases)
def _dispatch(out: Lowering, node: nodes.Cases) -> None:
    """Runs the script that has the subject's number. The caller has made sure that there is one."""
    number = out.held(node.subject)
    scripts = [_deciding_script(body) for _, body in node.arms]
    if any(scripts):
        # The arguments and the return address are still in place, so the script can take over.
        for script in filter(None, scripts):
            out.probes.called(script)
        out.add(Jump(number, [_routine(out, one).entry if one else None for one in scripts]))
    arms = (partial(out.run, body) for _, body in node.arms)
    out.switch(number, [(n, arm) for n, arm in enumerate(arms) if not scripts[n]])


def _deciding_script(arm: nodes.Body) -> Function | None:
    """Returns the script that an arm of a dispatcher calls, if that script can decide."""
    (call,) = arm
    return call.function if isinstance(call, Invoke) and call.effects & DECIDES else None


def _run(out: Lowering, node: Call | Invoke, args: Sequence[Expr] | None = None) -> Local:
    """Calls a function that cannot decide."""
    function = node.function
    args = _pass(out, node) if args is None else args
    name = out.cached(function, lambda: f"call:{next(out.cached('calls', count))}")
    arity = function.has_me + len(function.params)
    frame = partial(_frame, out, function)
    out.function_later(name, arity, partial(_write, out, function), frame)
    if not (counter := _check_depth(out, node)):
        return out.call(name, *args)
    out.store(counter, 0, counter[0] + 1)
    result = out.call(name, *args)
    out.store(counter, 0, counter[0] - 1)
    return result


def _check_depth(out: Lowering, node: Call | Invoke) -> Array | None:
    """Writes the test of the limit that the call counts toward, and returns its counter."""
    if not (limit := limit_of(node.function)):
        return None
    counter, most = out.counter(limit)
    if limit == "settling":
        return counter  # A game that is settling does not begin to settle again.
    calls = counted(most, {"nesting": "effect", "events": "event"}.get(limit, "recursive call"))
    message = f"{TOO_DEEP[limit].format(calls)}, or raise `limits.{limit}`"
    out.check(counter[0] >= most, node.span, Code.LIMIT, message)
    return counter


def _pass(out: Lowering, node: Call | Invoke) -> list[Expr]:
    """Works out the arguments, and fills the inboxes. Returns the numbers to pass."""
    function = node.function
    me = []
    if function.has_me:
        player = out.value(node.me) if node.me else out.me
        me.append(out.hold(player))
    # An argument may itself call the function, so no inbox is filled until all are known.
    values = [out.held(arg) if arg.type.is_scalar else out.buffer(arg) for arg in node.args]
    for number, (value, arg) in enumerate(zip(values, node.args, strict=True)):
        if isinstance(value, Buffer):
            _copy(out, value, _box(out, function, number), arg.span)
    return [*me, *(out.hold(v.length) if isinstance(v, Buffer) else v for v in values)]


def _box(out: Lowering, function: Function, param: int | None) -> Array:
    """The inbox of a param, or the outbox. Scripts use those of their dispatcher."""
    owner = function.dispatcher or function
    type = owner.type if param is None else owner.params[param].type
    return out.cached((owner, param), lambda: Array(_capacity(out, type)))


def _capacity(out: Lowering, type: Type) -> int:
    return len(out.world.board_of(type).cells) if type.kind == "map" else min(type.high, MAX_KEPT)


def _copy(out: Lowering, source: Buffer, target: Array, span: Span) -> None:
    if source.array is target:
        return
    if source.array.size > target.size:
        message = f"a collection that is passed here can have {target.size:,} entries at most"
        out.check(source.length > target.size, span, Code.LIMIT, message)
    with out.metered(span, source.length), out.counting(0, source.length) as (index, _):
        out.store(target, index, source.array[index])


def _copy_to_frame(out: Lowering, source: Buffer, type: Type, span: Span) -> Buffer:
    own = out.work_array(_capacity(out, type), span, type.single.kind == "item")
    with out.metered(span, source.length), out.counting(0, source.length) as (index, _):
        out.store(own, index, source.array[index])
    return Buffer(own, source.length)


def _frame(out: Lowering, function: Function) -> Frame:
    """Returns a new frame for a function. The scripts of one dispatcher share a pool."""
    field = (function.dispatcher or function).field
    cold = bool(
        field and out.cached(("scripts", field), lambda: max(field.values)) >= MOST_HOT_SCRIPTS
    )
    # A routine's arrays may be moved into the state, so the other scripts do not share them.
    key = "pool", function.dispatcher, function.effects & DECIDES
    pool: Pool | None = out.cached(key, dict) if function.dispatcher else None
    return out.frame_of(function, function.name.span, pool, cold)


def _routine(out: Lowering, function: Function) -> Routine:
    def make() -> Routine:
        exit = _routine(out, function.dispatcher).exit if function.dispatcher else None
        arity = function.has_me + len(function.params)
        write, frame = partial(_write, out, function), _frame(out, function)
        return routines.define(out, function.name, arity, write, frame, exit)

    return out.cached(function, make)


def _write(out: Lowering, function: Function, *given: Local) -> None:
    """Writes the body of a function or a routine, given the locals that hold its arguments."""
    span, is_dispatcher = function.name.span, function.field is not None
    out.in_function = True
    if function.dispatcher:
        out.owner = Owner("card", function.name, str(function.dispatcher.name))
    elif function.kind == "define":
        out.owner = Owner("define", function.name)
    if function.value:
        out.on_fault = lambda site: out.add(ir.Return(site + FAULT))
    if is_dispatcher:
        out.end_turn = []  # A dispatcher returns anyway, so its caller does the unwinding.
    _receive(out, function, given)
    with out.probes.inside(function, marked=function.kind in ("define", "script")):
        if is_dispatcher:
            _write_code(out, function)
        else:
            with out.metered(span, loops=False):
                _write_code(out, function)


def _receive(out: Lowering, function: Function, given: Sequence[Local]) -> None:
    """Binds `me` and the params at the start of a function."""
    if function.has_me:
        out.env[ME] = given[0]
    values = zip(function.params, given[function.has_me :], strict=True)
    for number, (param, value) in enumerate(values):
        if param.type.is_scalar:
            out.bind(param, value)
            continue
        length = Const(_capacity(out, param.type)) if param.type.kind == "map" else value
        inbox = Buffer(_box(out, function, number), length)
        # The inbox can be used as it is, unless a later call or a pause could overwrite it.
        if function.effects & DECIDES or out.frame.counters:
            inbox = _copy_to_frame(out, inbox, param.type, function.name.span)
        out.env[param] = inbox


def _write_code(out: Lowering, function: Function) -> None:
    if function.value is None:
        out.run(function.body)
    elif function.value.type.is_scalar:
        out.add(ir.Return(out.value(function.value)))
    else:
        result = out.buffer(function.value)
        _copy(out, result, _box(out, function, None), function.value.span)
        out.add(ir.Return(result.length))
