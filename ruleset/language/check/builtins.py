"""The built-in functions: what each takes, and the type of what it gives."""

from ruleset.diagnostics.codes import Code
from ruleset.language.check import coerce, operators, pieces, tables, trees, walks
from ruleset.language.check.builtin_call import ONE, TWO, Builtin, Call
from ruleset.language.typed import types
from ruleset.language.typed.nodes import (
    CHANCE,
    Bundles,
    Comprehension,
    Const,
    Constants,
    Expr,
    Table,
    apply,
    effects_of,
    with_bindings,
)
from ruleset.language.typed.types import BOOL, Type

MOST_IN_A_BUNDLE = 12


def _count(call: Call) -> Expr:
    members = call.members()
    if isinstance(members, Constants):
        return coerce.number(len(members.values), call.span)
    if isinstance(members, Comprehension) and members.type.each.kind == "bool":
        message = "this would count every entry, true or false; write `count(x for x in … if …)`"
        raise members.element.span.error(Code.TYPE, message)
    return call.make(types.between(0, members.type.high), members)


def _sum(call: Call) -> Expr:
    members = coerce.collection_of(call.world, call.args[0], "int")
    each, most = members.type.each, members.type.high
    return call.make(types.between(min(0, each.low * most), max(0, each.high * most)), members)


def _extreme(call: Call) -> Expr:
    if len(call.args) == 1:
        members = coerce.collection_of(call.world, call.args[0], "int")
        return call.make(members.type.each.or_none, members)
    pick = min if call.name == "min" else max
    args = [coerce.expect(arg, "int") for arg in call.args]
    values = [arg.value for arg in args if isinstance(arg, Const)]
    if len(values) == len(args):
        return coerce.number(pick(values), call.span)
    type = types.between(pick(a.type.low for a in args), pick(a.type.high for a in args))
    return call.make(type, *args)


def _abs(call: Call) -> Expr:
    value = coerce.expect(call.args[0], "int")
    return call.make(types.between(0, max(value.type.high, -value.type.low)), value)


def _any_or_all(call: Call) -> Expr:
    return call.make(BOOL, coerce.collection_of(call.world, call.args[0], "bool"))


def _ordered(call: Call) -> Expr:
    members = call.members()
    keyed = isinstance(members, Comprehension) and members.key
    if not keyed and members.type.each.kind != "int":
        message = f"say what to order by, as in `{call.name}(p for p in players by p.score)`"
        raise call.span.error(Code.TYPE, message)
    return call.make(members.type if call.name == "sorted" else members.type.entry, members)


def _empty(call: Call) -> Expr:
    return call.make(BOOL, call.members())


def _first(call: Call) -> Expr:
    members = call.members()
    return call.make(members.type.entry, members)


def _random(call: Call) -> Expr:
    members = call.members()
    certain = isinstance(members, Constants) and members.values
    element = members.type.each
    return call.make(element if certain else element.or_none, members, effects=CHANCE)


def _roll(call: Call) -> Expr:
    sides = coerce.expect(call.args[0], "int")
    return call.make(types.between(1, max(1, sides.type.high)), sides, effects=CHANCE)


def _end_of_pile(call: Call) -> Expr:
    zone = coerce.contents(call.world, call.args[0])
    if len(call.args) == 1:
        return call.make(zone.type.each.or_none, zone)
    count = coerce.expect(call.args[1], "int")
    most = max(0, min(count.type.high, len(call.world.kind_of(zone.type.each).items)))
    return apply(f"{call.name}_few", types.list_of(zone.type.each, most), call.span, zone, count)


def _after(call: Call) -> Expr:
    player, *seats = call.args
    return call.make(types.PLAYER, coerce.expect(player, "player"), *_numbers(seats))


def _numbers(nodes: list[Expr]) -> list[Expr]:
    return [coerce.expect(node, "int") for node in nodes]


def _leading(call: Call) -> Expr:
    members = call.args[0]
    clauses = members.clauses[1:] if isinstance(members, Comprehension) else ()
    if not clauses or any(clause.variable for clause in clauses):
        message = "write `leading(x for x in collection if condition)`, with one `for`"
        raise call.span.error(Code.CALL, message)
    return call.make(members.type, members)


def _subsets(call: Call) -> Expr:
    members, sizes = call.members(), _sizes(call)
    if members.type.each.kind == "none":
        raise coerce.mismatch(members, "a collection with something in it")
    return call.make(_subsets_type(members, sizes), members, *sizes)


def _sizes(call: Call) -> list[Expr]:
    """Checks the second argument, if there is one, and gives it as a collection of numbers."""
    sizes = call.args[1:]
    if sizes and sizes[0].type.kind == "int":
        sizes = [operators.list_literal(call.world, _numbers(sizes), sizes[0].span)]
    return [coerce.collection_of(call.world, size, "int") for size in sizes]


def _subsets_type(members: Expr, sizes: list[Expr]) -> Type:
    most = max(1, min([members.type.high, *(size.type.each.high for size in sizes)]))
    subset = types.list_of(members.type.each.present, most)
    return types.list_of(subset, 2 ** min(members.type.high, 31))


def _bundles(call: Call) -> Expr:
    """Checks `bundles`, as the subsets of a list that has each key as often as it can be taken."""
    source, span = call.args[0], call.span
    sizes = _sizes(call)
    most = max(1, sizes[0].type.each.high)
    if most > MOST_IN_A_BUNDLE:
        raise sizes[0].span.error(Code.LIMIT, f"a bundle has {MOST_IN_A_BUNDLE} entries at most")
    is_table = isinstance(source, Table) and not source.keys.axes and source.of.type.kind == "int"
    if not (is_table or isinstance(source, Constants) and source.type.each.kind == "enum"):
        raise coerce.mismatch(source, "an enum, or a table of numbers,")
    times, copy = trees.entry_of(coerce.constants(types.between(1, most), range(1, most + 1), span))
    if isinstance(source, Table):
        bindings, table = tables.pinned(source)
        keys, key = trees.entry_of(coerce.constants(table.keys.type, table.keys.values, span))
        held = coerce.entry(table, table.holder, tables.place_of(call.world, table, key), span)
        enough = operators.comparison(call.world, "<=", copy, held, span)
        members = with_bindings(bindings, trees.collected(key, keys, times, enough), span)
    else:
        assert isinstance(source, Constants)
        repeated = (key for key in dict.fromkeys(source.values) for _ in range(most))
        members = coerce.constants(source.type.each, repeated, span)
    type = _subsets_type(members, sizes)
    return Bundles(type, span, effects_of([members], sizes), "subsets", (members, *sizes))


def _distinct(call: Call) -> Expr:
    return pieces.distinct(call.members(), call.span)


FUNCTIONS = {
    **walks.FUNCTIONS,
    **pieces.FUNCTIONS,
    "abs": Builtin("number", ONE, _abs),
    "after": Builtin("player[, how many seats on]", range(1, 3), _after),
    "all": Builtin("conditions", ONE, _any_or_all),
    "any": Builtin("conditions", ONE, _any_or_all),
    "best": Builtin("x for x in collection by key", ONE, _ordered, keyed=True, nested=True),
    "bottom": Builtin("zone[, how many]", range(1, 3), _end_of_pile),
    "bundles": Builtin("enum or table, sizes", TWO, _bundles),
    "count": Builtin("collection", ONE, _count, nested=True),
    "distinct": Builtin("collection", ONE, _distinct),
    "empty": Builtin("collection", ONE, _empty, nested=True),
    "first": Builtin("collection", ONE, _first, nested=True),
    "leading": Builtin("x for x in collection if condition", ONE, _leading),
    "max": Builtin("numbers", range(1, 33), _extreme),
    "min": Builtin("numbers", range(1, 33), _extreme),
    "random": Builtin("collection", ONE, _random),
    "roll": Builtin("sides", ONE, _roll),
    "sorted": Builtin("x for x in collection by key", ONE, _ordered, keyed=True),
    "subsets": Builtin("collection[, sizes]", range(1, 3), _subsets),
    "sum": Builtin("numbers", ONE, _sum),
    "top": Builtin("zone[, how many]", range(1, 3), _end_of_pile),
    "worst": Builtin("x for x in collection by key", ONE, _ordered, keyed=True, nested=True),
}
