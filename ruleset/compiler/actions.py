"""Writes the functions of an action: list its moves, ask if it has any, make one, explain one."""

from collections.abc import Callable, Sequence
from functools import partial

from interpreter import ir
from interpreter.ir import NONE, Const, Expr, Local
from interpreter.runtime import offers, zones
from interpreter.runtime.memory import Signal
from ruleset.compiler import codes
from ruleset.compiler.collections import contains
from ruleset.compiler.lowering import SCALARS, Lowering, includes, lowers
from ruleset.compiler.statements import aloud, emit_value, tell
from ruleset.language import tree
from ruleset.language.tree import ME, Action
from ruleset.language.world import Kind

NO_REPEATS = (
    "items",
    "top_few",
    "bottom_few",
    "range",
    "others",
    "neighbors",
    "ray",
    "line",
    "region",
)


def moves_function(out: Lowering, action: Action) -> str:
    """`moves(player)` adds the action's legal moves to the list."""

    def write(player: Local) -> None:
        numbering = codes.numbered(out)[action.index]
        message = f"this offers more than {out.limits.moves:,} moves at once; raise `limits.moves`"
        site = out.site(action.name.span, "limit", message)
        repeats = any(
            _has_twins(out, pick) or not _distinct(source) for pick, source in action.picks
        )
        keys: list[Expr] = []

        def picked(pick: tree.Variable, values: list[Expr]) -> None:
            keys.append(_key(out, action, pick, values) if repeats else values[-1])

        def found(values: list[Expr]) -> None:
            code = codes.encode(numbering, values)
            if repeats:
                wider = tuple(p._replace(size=p.size + n) for n, p in enumerate(numbering.picks))
                out.call(
                    offers.offer_once,
                    code,
                    codes.encode(numbering._replace(picks=wider), keys),
                    site,
                )
            else:
                out.call(offers.offer, code, site)

        if repeats:
            out.put("stamp", out.get("stamp") + 1)
        _enumerate(out, action, player, found, picked)

    return out.function(f"moves:{action.index}", 1, write)


@lowers(SCALARS, tree.Can)
def _can(out: Lowering, node: tree.Can) -> Expr:
    def write(player: Local) -> None:
        _enumerate(out, node.action, player, lambda _: out.add(ir.Return(ir.TRUE)))

    return out.call(out.function(f"can:{node.action.index}", 1, write), out.value(node.player))


def _enumerate(
    out: Lowering,
    action: Action,
    player: Expr,
    found: Callable[[list[Expr]], None],
    picked: Callable[[tree.Variable, list[Expr]], None] = lambda pick, values: None,
) -> None:
    """Nests a loop for each pick, and tests each condition in the outermost loop that it can.

    A condition that faults ahead of its turn counts as true. Its fault is raised later, in the
    order written, if that is ever reached; so testing early adds no faults.
    """
    last = len(action.picks)
    faults: dict[tree.Condition, Local] = {}

    def early(condition: tree.Condition) -> Expr:
        fault = Local()
        value, faulted = _softly(out, partial(out.value, condition.test), ir.TRUE, fault)
        if faulted:
            faults[condition] = fault
        return value

    def in_turn(condition: tree.Condition) -> Expr:
        if condition.depth == last:
            return out.value(condition.test)
        with out.when(faults[condition].ne(NONE)):
            out.add(ir.Trap(faults[condition]))
        return ir.TRUE

    def level(values: list[Expr]) -> None:
        if len(values) == last:
            tests = [partial(in_turn, c) for c in action.when if c.depth == last or c in faults]
            ensured = [lambda: _broken_promise(out, action, player, values).eq(NONE)]
            with out.when(out.chain(True, [*tests, *(ensured if action.ensure else ())])):
                found(values)
            return
        pick, source = action.picks[len(values)]

        def consume(value: Expr) -> None:
            value = out.bind(pick, value)
            with out.when(value.ne(NONE) if source.type.each.optional else ir.TRUE):
                picked(pick, [*values, value])
                level([*values, value])

        ready = [partial(early, c) for c in action.when if c.depth == len(values)]
        with out.when(out.chain(True, ready)):
            out.each(source, consume)

    out.env[ME] = player
    with out.metered(action.name.span, loops=False):
        level([])


def _softly(
    out: Lowering, test: Callable[[], Expr], otherwise: Expr, fault: Local
) -> tuple[Expr, bool]:
    """A test that gives `otherwise`, and sets `fault`, where it would trap. Also whether it can."""
    result, sites = Local(), []

    def escape(site: int) -> None:
        sites.append(site)
        out.set(fault, site)
        out.set(result, otherwise)
        out.add(ir.Break(attempt))

    with out.into([]) as code, out.once() as attempt:
        out.on_fault = escape
        value = test()
        out.on_fault = None
        if sites:
            out.set(result, value)
    out.block += [ir.Set(fault, ir.NOTHING), *code] if sites else code
    return (result, True) if sites else (value, False)


def _distinct(source: tree.Expr) -> bool:
    """Whether a collection is sure to hold nothing twice."""
    match source:
        case tree.Constants():
            return len(set(source.values)) == len(source.values)
        case tree.Inline():
            return _distinct(source.value)
        case tree.Comprehension(element=tree.Use() as element, clauses=(first, *others)):
            plain = element.variable is first.variable and not any(c.variable for c in others)
            return plain and _distinct(first.value)
    return isinstance(source, tree.Apply) and source.op in NO_REPEATS


def _has_twins(out: Lowering, pick: tree.Variable) -> bool:
    if pick.type.kind != "item":
        return False
    ids = out.world.kind_of(pick.type).fields["id"].values
    return len(set(ids)) < len(ids)


def _key(out: Lowering, action: Action, pick: tree.Variable, values: list[Expr]) -> Expr:
    """What the newest pick counts as, when moves are compared to merge them."""
    *earlier, value = values
    if not _has_twins(out, pick):
        return value
    kind = out.world.kind_of(pick.type)
    player = out.env[ME]
    assert isinstance(player, Expr)
    key = out.call(_twin_function(out, kind), value, player)
    # One item picked twice is not a pair of twins.
    for number, other in enumerate(earlier):
        if action.picks[number][0].type == pick.type:
            out.set(key, ir.select(value.eq(other), kind.items.stop + number, key))
    return key


def _twin_function(out: Lowering, kind: Kind) -> str:
    """`twin(item, player)` is the topmost item of its zone that looks the same to the player."""

    def write(item: Local, player: Local) -> None:
        layout = out.layout
        sight = includes(out.call(zones.in_sight, item), player)
        other = out.local(layout["top"][layout["zone"][item]])
        with out.when(sight), out.loop(other.ne(item)):
            out.charge(1, kind.name.span)
            fields = [f for f in kind.fields.values() if f.changes or f.name == "id"]
            pairs = [[layout.field(f)[one - f.first] for one in (item, other)] for f in fields]
            with out.when(out.chain(True, [partial(a.eq, b) for a, b in pairs])):
                out.add(ir.Return(other))
            out.set(other, layout["below"][other])
        out.add(ir.Return(item))

    return out.function(f"twin:{kind.name}", 2, write)


def _enter(out: Lowering, action: Action, player: Expr, values: Sequence[Expr]) -> list[Expr]:
    out.env[ME] = player
    return [out.bind(pick, value) for (pick, _), value in zip(action.picks, values, strict=True)]


def perform(out: Lowering, action: Action, player: Expr, values: Sequence[Expr]) -> None:
    """Makes a move. One that can pause or end the turn is written out where it is chosen."""

    def write(player: Expr, *values: Expr) -> None:
        with out.metered(action.name.span, loops=False):
            values = tuple(_enter(out, action, player, values))
            with aloud(out):
                out.emit(Signal.CHOSE, action.index, player)
                for (pick, _), value in zip(action.picks, values, strict=True):
                    emit_value(out, pick.type, value)
                if action.say:
                    hearers = (
                        ir.binary("<<", 1, player) if action.secret else Const(out.layout.everyone)
                    )
                    tell(out, action.say, Signal.CAPTION, hearers)
            with out.probes.under(out.block, action.name.span, "action"):
                out.run(action.do)

    if tree.effects_of(action.do) & (tree.DECIDES | tree.ENDS_TURN):
        outer, out.env = out.env, {}
        write(player, *values)
        out.env = outer
    else:
        out.call(out.function(f"do:{action.index}", 1 + len(values), write), player, *values)


def _broken_promise(out: Lowering, action: Action, player: Expr, values: Sequence[Expr]) -> Expr:
    """Tries a move and takes it back. Gives the site of the first `ensure` that fails, or NONE."""

    def write(player: Local, *values: Local) -> None:
        state, backup, broken = out.layout.state, ir.Array(0), out.local(NONE)
        out.layout.copies.append(backup)
        _enter(out, action, player, values)
        out.charge(2 + len(out.layout.initial) // 64, action.name.span)
        out.add(ir.Copy(backup, state))
        out.put("quiet", out.get("quiet") + 1)
        perform(out, action, player, values)
        for test in action.ensure:
            site = out.site(test.span, "illegal", f"`{test.span.words}` would not hold afterwards")
            with out.when(broken.eq(NONE)), out.when(ir.negate(out.value(test))):
                out.set(broken, site)
        out.put("quiet", out.get("quiet") - 1)
        out.add(ir.Copy(state, backup))
        out.add(ir.Return(broken))

    return out.call(out.function(f"ensure:{action.index}", 1 + len(values), write), player, *values)


def why_function(out: Lowering, action: Action) -> None:
    """`why(player, picks…)` gives the site of the first rule that refuses a move, or NONE."""

    def refuse(test: Callable[[], Expr], node: tree.Expr, message: str) -> None:
        with out.when(ir.negate(_softly(out, test, ir.FALSE, Local())[0])):
            out.add(ir.Return(Const(out.site(node.span, "illegal", message))))

    def write(player: Local, *params: Local) -> None:
        out.put("steps", out.limits.steps)
        values = _enter(out, action, player, params)
        for (pick, source), value in zip(action.picks, values, strict=True):
            message = f"`{pick.name}` must come from `{source.span.words}`"
            refuse(partial(contains, out, source, value), source, message)
        for test, _ in action.when:
            refuse(partial(out.value, test), test, f"`{test.span.words}` does not hold")
        out.add(
            ir.Return(_broken_promise(out, action, player, values) if action.ensure else ir.NOTHING)
        )

    out.function(f"why:{action.index}", 1 + len(action.picks), write)
