"""Lowers the operators and built-ins that work on single values."""

from collections.abc import Callable
from functools import partial, reduce

from interpreter import ir
from interpreter.ir import LARGEST, NONE, Expr
from interpreter.ir.topology import OPPOSITE
from interpreter.runtime.rules import game_rng, turns
from ruleset.compiler.bitboards.occupancy import owner_of_top
from ruleset.compiler.core.lowering import SCALARS, Lowering, lowers, sort_of
from ruleset.compiler.core.probes import SORTS
from ruleset.diagnostics.codes import Code
from ruleset.language.typed import nodes, types
from ruleset.language.typed.nodes import Apply
from ruleset.spec.text.source import Span

MOST_EAGER = 8  # the most sides of an `and` or an `or` that are all worked out, with no branch


@lowers(SCALARS, nodes.Use)
def _use(out: Lowering, node: nodes.Use) -> Expr:
    value = out.env[(node.variable, node.pick) if node.pick else node.variable]
    assert isinstance(value, Expr)
    return value


def slot_of(out: Lowering, node: nodes.Read) -> tuple[ir.Array, Expr]:
    """Returns the array and the index at which a var or an attr is stored."""
    if node.holder and node.place and nodes.is_row(node.holder):
        start = out.value(node.holder) - node.field.first * node.field.width
        return out.layout.field(node.field), start + out.value(node.place)
    index = out.value(node.holder) - node.field.first if node.holder else ir.FALSE
    if node.place:
        index = index * node.field.width + out.value(node.place)
    return out.layout.field(node.field), index


@lowers(SCALARS, nodes.Read)
def _read(out: Lowering, node: nodes.Read) -> Expr:
    array, index = slot_of(out, node)
    return array[index]


@lowers(SCALARS, nodes.Inline)
def _inline(out: Lowering, node: nodes.Inline) -> Expr:
    out.bind_all(node.bindings)
    return out.value(node.value)


@lowers(SCALARS, "need")
def _need(out: Lowering, node: Apply) -> Expr:
    return out.need(out.value(node.args[0]), node.span, origin=node.args[0])


@lowers(SCALARS, "there")
def _there(out: Lowering, node: Apply) -> Expr:
    return out.value(node.args[0]).ne(NONE)


@lowers(SCALARS, "within")
def _within(out: Lowering, node: Apply) -> Expr:
    value, low, high = out.held(node.args[0]), node.type.low, node.type.high
    outside = ir.select(value.eq(NONE), 0, ir.select(value < low, 1, value > high))
    out.check(outside, node.span, Code.RANGE, f"this goes outside the var's `range`, {low}..{high}")
    return value


def check_overflow(out: Lowering, value: Expr, span: Span) -> Expr:
    """Writes a fault for a number that does not fit in 32 bits, and returns the number."""
    value = out.hold(value)
    message = f"this goes past the largest number, {LARGEST:,}, or its negative"
    out.check(ir.select(value > LARGEST, 1, value < -LARGEST), span, Code.OVERFLOW, message)
    return value


@lowers(SCALARS, "+", "-", "*", "//", "%")
def _arithmetic(out: Lowering, node: Apply) -> Expr:
    a, b = node.args
    left, right = out.value(a), out.value(b)
    if node.op in ("//", "%") and b.type.low <= 0 <= b.type.high:
        right = out.hold(right)
        out.check(
            right.eq(0), b.span, Code.ZERO, f"`{b.span.words}` is 0, and nothing divides by 0"
        )
    low, high = types.arithmetic_bounds(node.op, a.type, b.type)
    value = ir.binary(node.op, left, right)
    return value if low >= -LARGEST and high <= LARGEST else check_overflow(out, value, node.span)


@lowers(SCALARS, "==", "!=", "<", "<=", ">", ">=")
def _compare(out: Lowering, node: Apply) -> Expr:
    left = out.value(node.args[0])
    if node.args[1].effects & nodes.DECIDES:
        left = out.local(left, node.args[0].type.kind == "item")
    return ir.binary(node.op, left, out.value(node.args[1]))


@lowers(SCALARS, "not")
def _not(out: Lowering, node: Apply) -> Expr:
    return ir.negate(out.value(node.args[0]))


@lowers(SCALARS, "and", "or")
def _logic(out: Lowering, node: Apply) -> Expr:
    is_fixed = any(isinstance(out.folded(arg), nodes.Const) for arg in node.args)
    is_short = len(node.args) <= MOST_EAGER and all(map(out.is_trivial, node.args[1:]))
    if is_short and not (is_fixed or node.effects):
        # A few more instructions cost less than a branch that is often mispredicted.
        sides = (out.hold(out.value(arg).ne(0)) for arg in node.args)
        return reduce(partial(ir.binary, "&" if node.op == "and" else "|"), sides)
    guards = [arg.span.words for arg in node.args] if node.effects & nodes.DECIDES else []
    return out.chain(node.op == "and", [partial(out.value, arg) for arg in node.args], guards)


@lowers(SCALARS, "if")
def _conditional(out: Lowering, node: Apply) -> Expr:
    test, then, otherwise = node.args
    return out.either(out.value(test), partial(out.value, then), partial(out.value, otherwise))


@lowers(SCALARS, "abs")
def _abs(out: Lowering, node: Apply) -> Expr:
    value = out.held(node.args[0])
    return ir.select(value < 0, ir.FALSE - value, value)


@lowers(SCALARS, "ordinal")
def _ordinal(out: Lowering, node: Apply) -> Expr:
    value, order = node.args
    assert isinstance(order, nodes.Constants)
    first = min(order.values)
    places = {symbol: place for place, symbol in enumerate(order.values)}
    ranks = out.table(places.get(symbol, NONE) for symbol in range(first, max(order.values) + 1))
    return ranks[out.value(value) - first]


@lowers(SCALARS, "key")
def _key(out: Lowering, node: Apply) -> Expr:
    """Writes a key's index among the keys of a table, with a fault if it is not one of them."""
    key, order = node.args
    assert isinstance(order, nodes.Constants)
    value, low, high = out.held(key), min(order.values), max(order.values)
    places = {known: place for place, known in enumerate(order.values)}
    in_order = order.values == tuple(range(low, high + 1))
    place = value - low
    if not in_order:
        place = out.table(places.get(known, NONE) for known in range(low, high + 1))[place]
    possible = key.type.values or out.world.domain(key.type)
    if len(possible) > len(places) or not all(one in places for one in possible):
        place = out.hold(ir.select(ir.select(value < low, 1, value > high), NONE, place))
        message = f"`{key.span.words}` is not one of the keys of `{order.span.words}`"
        out.check(place.eq(NONE), node.span, Code.RANGE, message)
    return place


@lowers(SCALARS, "cases")
def _cases(out: Lowering, node: Apply) -> Expr:
    result = out.local(NONE)
    by_cases(out, node, lambda value: out.set(result, out.value(value)))
    return result


def by_cases(out: Lowering, node: Apply, use: Callable[[nodes.Expr], None]) -> None:
    """Writes a switch for a `cases` node, in which `use` writes the code for each value.

    The node's arguments are a number, the value for `none`, and then the values for 0, 1, 2…
    """
    number, absent, *values = node.args
    cases = [(NONE, partial(use, absent))] if number.type.optional else []
    out.switch(out.held(number), cases + [(n, partial(use, v)) for n, v in enumerate(values)])


@lowers(SCALARS, "opposite")
def _opposite(out: Lowering, node: Apply) -> Expr:
    return out.table(OPPOSITE)[out.value(node.args[0])]


@lowers(SCALARS, "cell_of")
def _cell_of(out: Lowering, node: Apply) -> Expr:
    cells = out.world.board_of(node.type).cells
    zone = out.hold(out.layout["zone"][out.value(node.args[0])])
    return ir.select(ir.select(zone >= cells.start, zone < cells.stop, 0), zone, NONE)


@lowers(SCALARS, "id")
def _id(out: Lowering, node: Apply) -> Expr:
    item = out.held(node.args[0])
    face = out.layout["face"][item]
    return ir.select(item.eq(NONE), NONE, face) if node.args[0].type.optional else face


@lowers(SCALARS, "owner")
def _owner(out: Lowering, node: Apply) -> Expr:
    return owner_of_top(out, out.value(node.args[0]))


@lowers(SCALARS, "top", "bottom")
def _end_of_pile(out: Lowering, node: Apply) -> Expr:
    return out.layout[node.op][out.value(node.args[0])]


@lowers(SCALARS, "pile_of")
def _pile_of(out: Lowering, node: Apply) -> Expr:
    player, first, *keyed = map(out.value, node.args)
    if nodes.is_row(node.args[0]):
        return player + keyed[1] + first
    return player * keyed[0] + keyed[1] + first if keyed else player + first


@lowers(SCALARS, "row")
def _row(out: Lowering, node: Apply) -> Expr:
    holder, scale, place, width = map(out.value, node.args)
    return holder * scale + place * width


@lowers(SCALARS, "phase")
def _phase(out: Lowering, node: Apply) -> Expr:
    return out.get("phase")


@lowers(SCALARS, "ends_round")
def _ends_round(out: Lowering, node: Apply) -> Expr:
    return out.call(turns.will_end_round)


@lowers(SCALARS, "after")
def _after(out: Lowering, node: Apply) -> Expr:
    return out.call(turns.count_on if node.args[1:] else turns.after, *map(out.value, node.args))


@lowers(SCALARS, "roll")
def _roll(out: Lowering, node: Apply) -> Expr:
    sides = out.held(node.args[0])
    out.may_draw(node.type.high)
    out.check(sides < 1, node.span, Code.RANGE, "a die needs at least one side")
    return by_chance(
        out,
        node,
        lambda: out.call(game_rng.draw, sides) + 1,
        lambda value: ir.select(value >= 1, value <= sides, 0),
    )


def by_chance(
    out: Lowering, node: Apply, draw: Callable[[], Expr], possible: Callable[[Expr], Expr]
) -> Expr:
    """Writes a random draw, which takes its result from a test's `dice` if any are left.

    `possible` writes the test that a value from `dice` is one that the draw could give.
    """
    if (dice := out.probes.dice) is None:
        return draw()

    def fixed() -> Expr:
        out.store(dice.left, 0, dice.left[0] - 1)
        value = out.local(dice.values[dice.left[0]])
        fits = dice.sorts[dice.left[0]].eq(SORTS.index(sort_of(node.type)))
        message = f"this entry of `dice` is not something that `{node.span.words}` can give"
        out.check(ir.negate(ir.select(fits, possible(value), 0)), node.span, Code.TEST, message)
        return value

    return out.either(dice.left[0] > 0, fixed, draw)
