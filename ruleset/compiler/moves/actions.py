"""Writes each action's functions, which list its moves, make one, and explain a refusal.

Each function takes the player and then the action's arguments. One that deals with a single move
also takes the digits of its picks: see `move_codes.py`.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain, islice, takewhile

from interpreter import ir
from interpreter.decode.phrasing import phrase
from interpreter.ir import NONE, Const, Expr, Local
from interpreter.runtime.memory import Signal
from interpreter.runtime.rules import move_list
from ruleset.compiler.core.frames import Frame
from ruleset.compiler.core.lowering import MAX_WORK, SCALARS, Buffer, Lowering, lowers
from ruleset.compiler.lower import routines, subsets
from ruleset.compiler.lower.aggregates import contains
from ruleset.compiler.lower.collections import each_as
from ruleset.compiler.lower.statements import emit_value, tell, unless_quiet
from ruleset.compiler.moves import duplicate_moves, move_codes
from ruleset.diagnostics.codes import Code
from ruleset.language.analysis.call_graph import ActionPart
from ruleset.language.typed import nodes
from ruleset.language.typed.nodes import DECIDES, ENDS_TURN, ME, Action
from ruleset.language.typed.size import Owner

Digits = list[list[Expr]]  # the digits of each pick

INLINE_ALLOWANCE = 3_000  # the `Lowering.work` after which an action is no longer inlined
DEEPEST_INLINING = 100  # the levels of nesting that an inlined action may reach


def moves_function(out: Lowering, action: Action, ensured: bool = True) -> str:
    """Returns the name of the function that adds the action's legal moves to the move list.

    If `ensured` is false, the function skips `ensure`, and adds every move that passes `when`.
    """

    def write(*given: Local) -> None:
        numbering = move_codes.numbered(out)[action.index]
        message = f"this offers more than {out.limits.moves:,} moves at once; raise `limits.moves`"
        site = out.site(action.name.span, Code.LIMIT, message)
        repeats = duplicate_moves.must_compare(out, action)
        keys: list[Expr] = []

        def picked(digits: Digits) -> None:
            keys.extend(duplicate_moves.keys_of(out, action, digits) if repeats else ())

        def found(digits: Digits) -> None:
            code = move_codes.encode(numbering, [*chain(*digits)])
            if repeats:
                key = move_codes.encode(move_codes.widened(numbering), keys)
                out.call(move_list.offer_once, code, key, site)
            else:
                out.call(move_list.offer, code, site)

        if repeats:
            out.put("stamp", out.get("stamp") + 1)
        _enumerate(out, action, given, found, picked, ensured)

    return out.function(f"moves:{action.index}:{ensured}", 1 + len(action.params), write)


def can_function(out: Lowering, action: Action) -> str:
    """Returns the name of the function that tests whether the action has a legal move."""

    def write(*given: Local) -> None:
        _enumerate(out, action, given, lambda _: out.add(ir.Return(ir.TRUE)))

    frame = partial(_frame, out, ActionPart(action, "when"))
    return out.function(f"can:{action.index}", 1 + len(action.params), write, frame)


def _frame(out: Lowering, part: ActionPart) -> Frame:
    return out.frame_of(part, part.action.name.span)


@lowers(SCALARS, nodes.Can)
def _can(out: Lowering, node: nodes.Can) -> Expr:
    function = can_function(out, node.action)
    return out.call(function, *map(out.value, (node.player, *node.args)))


class Conditions:
    """Writes the tests of an action's `when`, each as soon as the picks that it reads are known.

    A condition can thus run before one that is written above it, and that was meant to guard it. So
    a fault in an early test is deferred: the test counts as true, and the fault is recorded. Once
    all picks are made, it is raised only if every condition above it has passed.
    """

    def __init__(self, out: Lowering, action: Action, given: Sequence[Expr]) -> None:
        self.out, self.action, self.given = out, action, given
        self.faults: dict[nodes.Condition, Local] = {}
        self.enter()

    def enter(self) -> None:
        """Binds `me` and the action's params."""
        self.out.env.update(zip((ME, *self.action.params), self.given, strict=True))

    def due(self, depth: int) -> list[nodes.Condition]:
        """Returns the conditions to test once `depth` picks are made.

        After the last pick, these include the earlier conditions that may have deferred a fault.
        """
        last = depth == len(self.action.picks)
        return [c for c in self.action.when if c.depth == depth or last and c in self.faults]

    def prefilters(self, depth: int) -> list[nodes.Expr]:
        """Returns the tests that may be used to narrow a pick's collection before the loop.

        The list stops at the first condition that may have deferred a fault, because dropping a
        candidate for a later condition would hide that fault.
        """
        return [c.test for c in takewhile(lambda c: c.depth == depth, self.due(depth))]

    def passes(self, depth: int) -> Expr:
        """Writes the test of all the conditions that are due after `depth` picks."""
        test, due = self._in_order, self.due(depth)
        if depth < len(self.action.picks):
            # An early test raises no fault, so the quickest can come first.
            test, due = self._early, sorted(due, key=lambda c: self.out.summaries.of(c.test).work)
        return self.out.chain(True, [partial(test, condition) for condition in due])

    def ensured(self, digits: Digits) -> Expr:
        if not self.action.ensure:
            return ir.TRUE
        return failed_ensure(self.out, self.action, [*self.given, *chain(*digits)]).eq(NONE)

    def _early(self, condition: nodes.Condition) -> Expr:
        """Writes a test that records its fault, if it has one, and then counts as true."""
        fault = Local()
        value, faulted = catching_faults(
            self.out, partial(self.out.value, condition.test), ir.TRUE, fault
        )
        if faulted:
            self.faults[condition] = fault
        return value

    def _in_order(self, condition: nodes.Condition) -> Expr:
        """Writes a test after the last pick. For one already made, it raises any deferred fault."""
        if condition not in self.faults:
            return self.out.value(condition.test)
        with self.out.when(self.faults[condition].ne(NONE)):
            self.out.add(ir.Trap(self.faults[condition]))
        return ir.TRUE


def _enumerate(
    out: Lowering,
    action: Action,
    given: Sequence[Expr],
    found: Callable[[Digits], None],
    picked: Callable[[Digits], None] = lambda digits: None,
    ensured: bool = True,
) -> None:
    """Writes nested loops over the action's moves, with one loop for each pick.

    `picked` writes the code that follows each pick, and `found` the code for a legal move.
    """

    def level(digits: Digits) -> None:
        if len(digits) == len(action.picks):
            with out.when(conditions.ensured(digits) if ensured else ir.TRUE):
                found(digits)
            return
        pick, source = action.picks[len(digits)]

        def body() -> None:
            value = out.env[pick]
            assert isinstance(value, Buffer | Expr)
            own = subsets.as_digits(out, value) if isinstance(value, Buffer) else [value]
            with out.when(own[0].ne(NONE) if source.type.each.optional else ir.TRUE):
                picked([*digits, own])
                with out.when(conditions.passes(len(digits) + 1)):
                    level([*digits, own])

        def with_item(item: Expr) -> None:
            out.bind(pick, item)
            body()

        if duplicate_moves.can_skip_copies(out, action, pick):
            duplicate_moves.each_topmost(out, source, with_item)
        else:
            each_as(out, pick, source, body, conditions.prefilters(len(digits) + 1))

    conditions, out.owner = Conditions(out, action, given), Owner("action", action.name)
    with out.metered(action.name.span, loops=False), out.when(conditions.passes(0)):
        looped = (*(c.test for c in action.when if c.depth), *(s for _, s in action.picks[1:]))
        with out.remembering(looped, [pick for pick, _ in action.picks]):
            level([])


def catching_faults(
    out: Lowering, test: Callable[[], Expr], otherwise: Expr, fault: Local
) -> tuple[Expr, bool]:
    """Writes `test` so that a fault does not trap, but stores its site in `fault`.

    Returns the value, which is `otherwise` after a fault, and whether a fault is possible at all.
    """
    result, sites = Local(), []

    def escape(site: Expr) -> None:
        sites.append(site)
        out.set(fault, site)
        out.set(result, otherwise)
        out.add(ir.Break(attempt))

    with out.into([]) as code, out.once() as attempt:
        outer, out.on_fault = out.on_fault, escape
        value = test()
        out.on_fault = outer
        if sites:
            out.set(result, value)
    out.block += [ir.Set(fault, ir.NOTHING), *code] if sites else code
    return (result, True) if sites else (value, False)


def by_pick(action: Action, digits: Sequence[Expr]) -> Digits:
    """Splits a move's digits into a list for each pick."""
    rest = iter(digits)
    sizes = (1 if pick.type.is_scalar else pick.type.high for pick, _ in action.picks)
    return [list(islice(rest, size)) for size in sizes]


def _enter(out: Lowering, action: Action, given: Sequence[Expr]) -> Digits:
    """Binds `me`, the params and the picks of one move, and returns the digits of each pick."""
    out.env[ME], count = given[0], 1 + len(action.params)
    for param, value in zip(action.params, given[1:count], strict=True):
        out.bind(param, value)
    return bind_picks(out, action, given[count:])


def bind_picks(out: Lowering, action: Action, given: Sequence[Expr]) -> Digits:
    """Binds each pick to its part of a move's digits, and returns those parts."""
    digits = by_pick(action, given)
    for own, (pick, source) in zip(digits, action.picks, strict=True):
        if pick.type.is_scalar:
            own[0] = out.bind(pick, own[0])
        else:
            subset = out.env[pick] = out.new_buffer(pick.type, source.span)
            subsets.fill(out, subset, own)
    return digits


def log_move(out: Lowering, signal: Signal, action: Action, player: Expr, digits: Digits) -> None:
    out.emit(signal, action.index, player)
    for (pick, _), own in zip(action.picks, digits, strict=True):
        for digit in own:
            emit_value(out, pick.type.single, digit)


def perform(out: Lowering, action: Action, given: Sequence[Expr]) -> None:
    """Writes code that makes a move: inline, or as a call to a routine or a function."""

    def write(*given: Expr) -> None:
        out.owner = Owner("action", action.name)
        with out.metered(action.name.span, loops=False):
            player, digits = given[0], _enter(out, action, given)
            with unless_quiet(out):
                log_move(out, Signal.CHOSE, action, player, digits)
                if action.say:
                    hearers = (
                        ir.binary("<<", 1, player) if action.secret else Const(out.layout.everyone)
                    )
                    tell(out, action.say, Signal.CAPTION, hearers)
            with out.probes.under(out.block, action.name.span, "action"):
                out.run(out.body_of(action))

    effects, frame = nodes.effects_of(action.do), partial(_frame, out, ActionPart(action, "do"))
    if effects & (DECIDES | ENDS_TURN) and _should_inline(out, action):
        outer, out.env, work = (out.env, out.owner), {}, out.work
        write(*given)
        out.env, out.owner = outer
        _work_inlined(out)[action] += out.work - work
        return
    if effects & DECIDES:
        define = partial(routines.define, out, action.name, len(given), write)
        routine = out.cached(("routine", action), lambda: define(frame()))
        routines.enter(out, routine, given, str(action.name))
    else:
        out.call(out.function(f"do:{action.index}", len(given), write, frame), *given)
    if effects & ENDS_TURN:
        routines.keep_unwinding(out)


def _should_inline(out: Lowering, action: Action) -> bool:
    """Whether to copy an action's code to where it is chosen, which saves the cost of a call.

    Each action has an allowance for such copies. Nothing is inlined into a card's script, since
    there can be thousands of those.
    """
    if out.frame.is_pooled or out.depth + action.depth > DEEPEST_INLINING:
        return False
    return _work_inlined(out)[action] < INLINE_ALLOWANCE and out.work < MAX_WORK // 2


def _work_inlined(out: Lowering) -> Counter[Action]:
    return out.cached("inlined actions", Counter)


def failed_ensure(out: Lowering, action: Action, given: Sequence[Expr]) -> Expr:
    """Writes code that tries a move and takes it back.

    Its value is the site of the first `ensure` that fails, or NONE.
    """

    def write(*given: Local) -> None:
        state, backup, broken = out.layout.tried, out.frame.state_copy(), out.local(NONE)
        _enter(out, action, given)
        out.charge(2 + (len(out.layout.initial) - (state.base or 0)) // 16, action.name.span)
        out.add(ir.Copy(backup, state))
        out.put("quiet", out.get("quiet") + 1)
        perform(out, action, given)
        for test, _, refusal in action.ensure:
            message = refusal or phrase("`{rule}` would not hold afterwards", rule=test.span.words)
            site = out.site(test.span, "illegal", message)
            with out.when(broken.eq(NONE)), out.when(ir.negate(out.value(test))):
                out.set(broken, site)
        out.put("quiet", out.get("quiet") - 1)
        out.add(ir.Copy(state, backup))
        out.add(ir.Return(broken))

    frame = partial(_frame, out, ActionPart(action, "when"))
    return out.call(out.function(f"ensure:{action.index}", len(given), write, frame), *given)


def why_function(out: Lowering, action: Action) -> None:
    """Writes the function that returns the site of the first rule to refuse a move, or NONE."""

    def refuse(test: Callable[[], Expr], node: nodes.Expr, message: str) -> None:
        with out.when(ir.negate(catching_faults(out, test, ir.FALSE, Local())[0])):
            out.add(ir.Return(Const(out.site(node.span, "illegal", message))))

    def write(*given: Local) -> None:
        _enter(out, action, given)
        for pick, source in action.picks:
            message = phrase(
                "`{pick}` must come from `{rule}`", pick=pick.name, rule=source.span.words
            )
            refuse(partial(_among, out, source, out.env[pick]), source, message)
        for test, _, refusal in action.when:
            unmet = refusal or phrase("`{rule}` does not hold", rule=test.span.words)
            refuse(partial(out.value, test), test, unmet)
        out.add(ir.Return(failed_ensure(out, action, given) if action.ensure else ir.NOTHING))

    digits = move_codes.digits_of(move_codes.numbered(out)[action.index])
    out.function(f"why:{action.index}", 1 + len(action.params) + len(digits), write)


def _among(out: Lowering, source: nodes.Expr, value: object) -> Expr:
    """Writes the test that a pick's value comes from its collection."""
    if isinstance(value, Expr):
        return contains(out, source, value)
    assert isinstance(value, Buffer) and isinstance(source, nodes.Apply)
    members, *sizes = source.args
    fits = out.local(contains(out, sizes[0], value.length) if sizes else ir.TRUE)

    def has_enough(wanted: Expr) -> None:
        wanted, spare = out.hold(wanted), out.local(0)
        out.each(members, lambda one: out.set(spare, spare + one.eq(wanted)))
        out.each_of(value, source.span, lambda one: out.set(spare, spare - one.eq(wanted)))
        out.set(fits, ir.select(spare < 0, 0, fits))

    out.each_of(value, source.span, has_enough)
    return fits
