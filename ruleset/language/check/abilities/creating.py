"""Checks `create` and `destroy`.

The items of a game are fixed when it is compiled. So those that are not in the game wait in a zone
of their own, the kind's spares, and creating or destroying one is a move from or to that zone.
"""

from interpreter.ir import NONE
from ruleset.diagnostics import SpecError
from ruleset.diagnostics.codes import Code
from ruleset.language.check import coerce, trees
from ruleset.language.check.context import Context
from ruleset.language.syntax.parser import Syntax
from ruleset.language.typed import nodes, types
from ruleset.language.typed.nodes import Const, Expr, Stmt, Variable, apply
from ruleset.language.typed.scope import Scope
from ruleset.language.typed.types import Type
from ruleset.language.typed.world import Kind
from ruleset.spec.text.source import Span


def _spares(checker: Context, kind: Kind, span: Span) -> Expr:
    if checker.abilities.closed and kind.spares is None:
        message = f"no rule creates or destroys a {kind.name}, so that cannot be done here"
        raise span.error(Code.EFFECT, message)
    return Const(Type("zone", element=kind.type), span, 0, checker.world.spares_of(kind))


def create(checker: Context, syntax: Syntax, scope: Scope) -> Stmt:
    """Checks `create id in zone`, which may follow `let name =`."""
    world, span, (*names, what, where) = checker.world, syntax.span, syntax.parts
    try:
        id = checker.expression_without_decision(what, scope)
        zone = coerce.place(checker.expression_without_decision(where, scope))
        zone = coerce.layer_for(world, zone, id)
        kind = world.kind_of(zone.type.each)
        id = _id(checker, id, kind)
    except SpecError:
        scope.locals.update({name.word: None for name in names})
        raise
    item = Variable("", kind.type, by_position=isinstance(id, Const))
    place = Variable("", zone.type)
    new, there = trees.uses([item, place], span)
    me = trees.use(nodes.ME, span) if scope.has_me else Const(types.PLAYER.or_none, span, 0, NONE)
    world.owned.add(str(kind.name))
    for name in names:
        scope.bind(name.span, item)
    return trees.block(
        span,
        [
            trees.let(item, apply("spare", kind.type, span, id, _spares(checker, kind, span))),
            trees.let(place, zone),
            nodes.Reset(span, nodes.WRITES, (new,), None),
            nodes.do("adopt", span, new, there, me),
            nodes.do("move_one", span, new, there, coerce.truth(False, span)),
        ],
    )


def _id(checker: Context, node: Expr, kind: Kind) -> Expr:
    """Fits what is to be created: an id, or an item, which stands for its id."""
    world, ids = checker.world, kind.fields["id"].type
    if node.type.kind == "item" and node.type.present == kind.type:
        return apply("id", ids, node.span, coerce.present(node))
    if node.type.kind != "enum" or not node.type.values & ids.values:
        raise coerce.mismatch(node, f"the id of {kind.type.describe()}")
    if isinstance(node, Const) and not world.copies.get(node.value):
        id = world.symbols[node.value]
        message = f"there is no `{id}` to create; give it `spares`, as in `spares: 6`"
        raise node.span.error(Code.SHAPE, message)
    return coerce.present(node)


def destroy(checker: Context, syntax: Syntax, scope: Scope) -> Stmt:
    world, span = checker.world, syntax.span
    items = coerce.as_item(world, checker.expression_without_decision(syntax.parts[0], scope))
    if items.type.kind == "item":
        op, items = "move_one", coerce.present(items)
    elif items.type.element is None or items.type.each.kind != "item":
        raise coerce.mismatch(items, "an item, or a collection of items,")
    else:
        op, items = "move_many", coerce.collection(world, items)
    spares = _spares(checker, world.kind_of(items.type.single), span)
    return nodes.do(op, span, items, spares, coerce.truth(False, span))
