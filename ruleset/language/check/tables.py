"""Tables: the vars, attrs and zones that have an entry for each of some keys."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

from interpreter.ir import NONE
from ruleset.diagnostics import listing
from ruleset.diagnostics.codes import Code
from ruleset.language.check import coerce, operators, trees
from ruleset.language.typed import nodes, types
from ruleset.language.typed.nodes import Const, Expr, Read, Table, Use, Variable, apply
from ruleset.language.typed.types import Type
from ruleset.language.typed.world import Field, Keys, Pile, World
from ruleset.spec.text.source import Span

TABLE = Type("table")


def read(of: Field | Pile, holder: Expr | None, span: Span) -> Expr:
    """Makes the node for a var, an attr or a zone. It is a `Table` if it has keys."""
    effects = nodes.effects_of([holder])
    if of.keys:
        return Table(TABLE, span, effects, of, holder, of.keys)
    if isinstance(of, Field) and of.getter and holder:
        return of.getter(holder, None, span)
    if isinstance(of, Field):
        return Read(of.type, span, effects, of, holder)
    if holder is None:
        return Const(of.type, span, 0, of.zones.start)
    return apply("pile_of", of.type, span, holder, coerce.number(of.zones.start, span))


def place_of(world: World, table: Table, key: Expr) -> Expr:
    """An expression for the index of a key among the table's keys, counting from 0."""
    keys = table.keys
    key = coerce.as_numerals(world, key, keys.type)
    if key.type.kind == "item":
        key = operators.by_id(world, key, keys.type)
    fits = (key.type.kind, key.type.name) == (keys.type.kind, keys.type.name)
    if not fits or key.type.kind == "enum" and not key.type.values & set(keys.values):
        raise coerce.mismatch(key, f"a key of `{table.span.words}` ({listing(keys.names)})")
    if isinstance(key, Const) and key.value in keys.values:
        return coerce.number(keys.values.index(key.value), key.span)
    if isinstance(key, Const) and key.value != NONE and key.type.kind == "int":
        message = f"`{table.span.words}` has no entry {key.value}; it has {listing(keys.names)}"
        raise key.span.error(Code.TYPE, message)
    order = coerce.constants(keys.type, keys.values, table.span)
    return apply(
        "key", types.between(0, len(keys.values) - 1), key.span, coerce.present(key), order
    )


def row(world: World, table: Table, key: Expr, span: Span) -> Table:
    """Gives its first key to a table that takes several. The result is a table of the rest."""
    first, *others = table.keys.axes
    rest, holder = combined(others), table.holder or coerce.number(0, span)
    place = place_of(world, replace(table, keys=first), key)
    # The width is part of the type, so that a define is checked again for a row of another size.
    type = Type("int", nodes.ROW, low=0, high=len(rest.values))
    scale = coerce.number(1 if nodes.is_row(holder) else table.of.width, span)
    start = apply("row", type, span, holder, scale, place, coerce.number(len(rest.values), span))
    return Table(TABLE, span, start.effects, table.of, start, rest)


def pinned(table: Table) -> tuple[nodes.Bindings, Table]:
    """Binds a table's holder to a variable, and gives the table in terms of that variable.

    The table can then be used many times while its holder is evaluated only once.
    """
    if table.holder is None or isinstance(table.holder, Const):
        return (), table
    holder = Variable("", table.holder.type)
    use = Use(holder.type, table.holder.span, 0, holder)
    return ((holder, table.holder),), replace(table, holder=use, effects=0)


def pairs(
    world: World, target: Table, source: Expr
) -> tuple[nodes.Bindings, nodes.Clause, Expr, Expr]:
    """Prepares to work on two tables entry by entry, as in `me.goods -= card.cost`.

    It gives the bindings to make first, a loop over the keys, and the target's and the source's
    entry inside that loop. A source that is a single value is used for every key, and a
    bundle gives each key as often as it is in the bundle.
    """
    bindings, target = pinned(target)
    keys = source.keys if isinstance(source, Table) else target.keys
    if (keys.axes or target.keys.axes) and keys.axes != target.keys.axes:
        message = f"`{source.span.words}` must have the same keys as `{target.span.words}`"
        raise source.span.error(Code.TYPE, message)
    alike = (keys.type.kind, keys.type.name) == (target.keys.type.kind, target.keys.type.name)
    if not alike or not set(keys.values) <= set(target.keys.values):
        message = f"`{source.span.words}` has keys that `{target.span.words}` lacks"
        raise source.span.error(Code.TYPE, f"{message}: {listing(keys.names)}")
    key = Variable("", keys.type)

    def at(table: Table) -> Expr:
        place = place_of(world, table, Use(key.type, table.span, 0, key))
        return coerce.entry(table, table.holder, place, table.span)

    if isinstance(source, Table):
        more, source = pinned(source)
        source = at(source)
    elif is_bundle(source, target):
        once = Variable("", source.type)
        more, span = ((once, source),), source.span
        each, entry = trees.entry_of(Use(source.type, span, 0, once))
        same = trees.collected(entry, each, trees.test("==", entry, Use(key.type, span, 0, key)))
        source = apply("count", types.between(0, source.type.high), span, same)
    else:
        once = Variable("", source.type)
        more, source = ((once, source),), Use(source.type, source.span, 0, once)
    loop = nodes.Clause(key, coerce.constants(keys.type, keys.values, target.span))
    return (*bindings, *more), loop, at(target), source


def is_bundle(node: Expr, table: Table) -> bool:
    """Whether a node is a collection of a table's keys, which are the values of an enum."""
    each = node.type.single
    return (
        node.type.kind == "list" and each.kind == "enum" and each.values <= table.keys.type.values
    )


def combined(axes: Sequence[Keys]) -> Keys:
    """The keys of a table that takes one key from each of `axes`."""
    if len(axes) == 1:
        return axes[0]
    names = tuple(map("][".join, product(*(axis.names for axis in axes))))
    return Keys(types.between(0, len(names) - 1), tuple(range(len(names))), names, tuple(axes))


def keys_of(world: World, type: Type, values: tuple[int, ...]) -> Keys:
    return Keys(type, values, tuple(world.spell(type, value) for value in values))
