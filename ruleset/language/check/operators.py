"""Checks the operators, and folds those whose operands are constants."""

from functools import reduce

from interpreter.ir import LARGEST, OPERATORS
from ruleset.diagnostics import listing
from ruleset.diagnostics.codes import Code
from ruleset.language.check import coerce, trees
from ruleset.language.typed import types
from ruleset.language.typed.nodes import (
    Clause,
    Comprehension,
    Const,
    Constants,
    Expr,
    Table,
    Use,
    Variable,
    apply,
    effects_of,
    with_bindings,
)
from ruleset.language.typed.types import BOOL, Type
from ruleset.language.typed.world import World
from ruleset.spec.text.source import Span

LONGEST_CONSTANT = 10_000


def arithmetic(world: World, op: str, left: Expr, right: Expr, span: Span) -> Expr:
    has_list = "list" in (left.type.kind, right.type.kind)
    if op == "+" and has_list:  # Beside a list, a table stands for its entries.
        left, right = (
            coerce.collection(world, side) if side.type.kind == "table" else side
            for side in (left, right)
        )
    if op == "+" and _are_collections([left, right]):
        return _join(coerce.collection(world, left), coerce.collection(world, right), span)
    if op == "+" and _are_collections([left]) != _are_collections([right]):
        whole, single = (left, right) if _are_collections([left]) else (right, left)
        if single.type.kind == "table":
            whole, single = single, whole
        if single.type.kind not in ("int", "none"):
            hint = f"; to join it to `{whole.span.words}`, write `[{single.span.words}]`"
            raise coerce.mismatch(single, "a collection", hint)
    if op == "-" and _are_collections([left]):
        hint = f"; write `[x for x in {left.span.words} if x not in …]`"
        raise coerce.mismatch(left, "a number", hint)
    left, right = coerce.expect(left, "int"), coerce.expect(right, "int")
    if isinstance(left, Const) and isinstance(right, Const) and (right.value or op in "+-*"):
        value = OPERATORS[op](left.value, right.value)
        if abs(value) <= LARGEST:
            return coerce.number(value, span)
    bounds = types.arithmetic_bounds(op, left.type, right.type)
    return apply(op, types.between(*bounds), span, left, right)


def _are_collections(nodes: list[Expr]) -> bool:
    return all(
        node.type.kind == "list" or node.type.is_place or coerce.is_set(node) for node in nodes
    )


def _join(left: Expr, right: Expr, span: Span) -> Expr:
    element = common_type([left, right]).each
    most = left.type.high + right.type.high
    if element.kind == "list":
        return apply("join", types.list_of(element, most), span, left, right)
    if isinstance(left, Constants) and isinstance(right, Constants) and most <= LONGEST_CONSTANT:
        return coerce.constants(element, left.values + right.values, span)
    return apply("join", types.list_of(element, most), span, left, right)


def common_type(nodes: list[Expr]) -> Type:
    """The type that holds the values of all the nodes. It is an error if there is none."""

    def merge(type: Type, node: Expr) -> Type:
        merged = types.unify(type, node.type)
        if merged is None:
            raise coerce.mismatch(node, f"{type.describe()}, like what comes before,")
        return merged

    return reduce(merge, nodes[1:], nodes[0].type)


def list_literal(world: World, elements: list[Expr], span: Span) -> Expr:
    if elements and all(element.type.kind == "list" for element in elements):
        return _groups(world, elements, span)
    named = next((element.type for element in elements if element.type.kind == "enum"), types.INT)
    elements = [coerce.as_numerals(world, element, named) for element in elements]
    for element in elements:
        if not element.type.is_scalar:
            raise coerce.mismatch(element, "a single value", "; to join collections, use `+`")
    type = common_type(elements) if elements else types.NONE
    values = [element.value for element in elements if isinstance(element, Const)]
    if len(values) == len(elements):
        return coerce.constants(type, values, span)
    return apply("list", types.list_of(type, len(elements)), span, *elements)


def _groups(world: World, groups: list[Expr], span: Span) -> Expr:
    """A list of lists, such as the lines on a board."""
    named = next((one.type.each for one in groups if one.type.each.kind == "enum"), types.INT)
    groups = [coerce.as_numerals(world, group, named) for group in groups]
    return apply("groups", types.list_of(common_type(groups), len(groups)), span, *groups)


def number_range(low: Expr, high: Expr, span: Span) -> Expr:
    low, high = coerce.expect(low, "int"), coerce.expect(high, "int")
    most = max(0, high.type.high - low.type.low + 1)
    element = types.between(low.type.low, max(low.type.low, high.type.high))
    if isinstance(low, Const) and isinstance(high, Const) and most <= LONGEST_CONSTANT:
        return coerce.constants(element, range(low.value, high.value + 1), span)
    return apply("range", types.list_of(element, most), span, low, high)


def negation(node: Expr, span: Span) -> Expr:
    node = coerce.condition(node)
    if isinstance(node, Const):
        return coerce.truth(not node.value, span)
    return apply("not", BOOL, span, node)


def either(world: World, operands: list[Expr], span: Span) -> Expr:
    """Checks `or`. Between collections it gives the first that is not empty, as in Python.

    A number that may be `none` can be followed by `or 0`, which means what it would in Python.
    """
    number, last = operands[0], operands[-1]
    is_zero = isinstance(last, Const) and last.type.kind == "int" and last.value == 0
    if len(operands) == 2 and is_zero and number.type.kind in ("int", "none"):
        kept = Variable("", number.type)
        there, present = (Use(t, span, 0, kept) for t in (kept.type, kept.type.present))
        type = common_type([number, last]).present
        value = apply("if", type, span, apply("there", types.BOOL, span, there), present, last)
        return with_bindings(((kept, number),), value, span)
    if not _are_collections(operands) or any(node.type.kind == "cell" for node in operands):
        return logic("or", operands, span)
    sides = [coerce.collection(world, operand) for operand in operands]
    return apply("or_else", common_type(sides), span, *sides)


def logic(op: str, operands: list[Expr], span: Span) -> Expr:
    operands = [coerce.condition(operand) for operand in operands]
    values = [operand.value for operand in operands if isinstance(operand, Const)]
    if len(values) == len(operands):
        return coerce.truth(all(values) if op == "and" else any(values), span)
    return apply(op, BOOL, span, *operands)


def conditional(world: World, test: Expr, then: Expr, otherwise: Expr, span: Span) -> Expr:
    test = coerce.condition(test)
    then, otherwise = coerce.plain(world, then), coerce.plain(world, otherwise)
    if "list" in (then.type.kind, otherwise.type.kind):
        then, otherwise = coerce.collection(world, then), coerce.collection(world, otherwise)
    if then.type.kind == "map":
        raise coerce.mismatch(then, "a value or a collection")
    type = common_type([then, otherwise])
    if isinstance(test, Const):
        chosen = then if test.value else otherwise
        if isinstance(chosen, Const):
            return Const(type, span, 0, chosen.value)
        if isinstance(chosen, Constants) and type.each.is_scalar:
            return coerce.constants(type.each, chosen.values, span)
    return apply("if", type, span, test, then, otherwise)


def comparison(world: World, op: str, left: Expr, right: Expr, span: Span) -> Expr:
    left, right = (
        coerce.as_numerals(world, left, right.type.single),
        coerce.as_numerals(world, right, left.type),
    )
    if op in ("in", "not in"):
        inside = _membership(world, left, right, span)
        return inside if op == "in" else negation(inside, span)
    if op in ("==", "!="):
        left, right = by_id(world, left, right.type), by_id(world, right, left.type)
        _check_comparable(world, left, right.type, right)
        if left.type.kind == right.type.kind:
            left, right = identity(left), identity(right)
    elif left.type.kind == right.type.kind == "enum":
        among = left.type.values | right.type.values
        left, right = coerce.ordinal(world, left, among), coerce.ordinal(world, right, among)
    else:
        left, right = coerce.expect(left, "int"), coerce.expect(right, "int")
    if isinstance(left, Const) and isinstance(right, Const):
        return coerce.truth(bool(OPERATORS[op](left.value, right.value)), span)
    return apply(op, BOOL, span, left, right)


def identity(node: Expr) -> Expr:
    """The value by which a node is compared. Any part of a feature stands for all of it."""
    is_feature = node.type.kind == "feature"
    return apply("whole_feature", node.type, node.span, node) if is_feature else node


def by_id(world: World, node: Expr, other: Type) -> Expr:
    """Turns an item into its id, if `other`, the type that it is compared with, is an enum."""
    if node.type.kind != "item" or other.kind != "enum":
        return node
    ids = world.kind_of(node.type).fields["id"].type
    return apply("id", ids._replace(optional=node.type.optional), node.span, node)


def _check_comparable(world: World, left: Expr, type: Type, right: Expr) -> None:
    """Raises an error if `left` can never equal a value of `type`, which comes from `right`."""
    if not left.type.is_scalar:
        raise coerce.mismatch(left, "a single value")
    if not type.is_scalar or types.unify(left.type, type) is None:
        message = (
            f"`{left.span.words}` is {left.type.describe()} and `{right.span.words}` is "
            f"{right.type.describe()}, so they never match"
        )
        raise right.span.error(Code.TYPE, message)
    if left.type.kind == type.kind and type.kind in ("enum", "action"):
        ours, theirs = left.type.values, type.values
        if ours & theirs or type.kind == "enum" and world.enum_with(ours | theirs):
            return
        names = world.symbols if type.kind == "enum" else list(world.actions)
        wide, narrow = (right, left) if len(theirs) > len(ours) else (left, right)
        values = listing(names[value] for value in sorted(theirs if wide is right else ours))
        message = (
            f"`{narrow.span.words}` never matches `{wide.span.words}`, which is one of {values}"
        )
        raise narrow.span.error(Code.TYPE, message)


def _membership(world: World, value: Expr, source: Expr, span: Span) -> Expr:
    if isinstance(source, Table) and coerce.is_set(source):
        value = coerce.as_numerals(world, value, source.keys.type)
        always_a_key = value.type.kind == "enum" and value.type.values <= source.keys.type.values
        if always_a_key and not (value.type.optional or value.effects and source.effects):
            return coerce.has_member(source, source.holder, value, span)
    members = coerce.collection(world, coerce.layer_for(world, source, value))
    element = members.type.each
    if element.kind == "item" and value.type.kind == "enum":
        item = Variable("item", element)
        face = by_id(world, Use(element, source.span, 0, item), value.type)
        type = types.list_of(face.type, members.type.high)
        clauses = (Clause(item, members),)
        members = Comprehension(type, source.span, effects_of([members]), face, clauses, None)
    value = by_id(world, value, element)
    _check_comparable(world, value, members.type.each, source)
    if isinstance(value, Const) and isinstance(members, Constants):
        return coerce.truth(value.value in members.values, span)
    if value.type.kind == "feature":
        each, entry = trees.entry_of(members)
        value, members = identity(value), trees.collected(identity(entry), each)
    return apply("in", BOOL, span, value, members)
