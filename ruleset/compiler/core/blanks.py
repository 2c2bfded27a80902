"""Traces a `none` back to an attr that an item has left blank, so that a fault can name it."""

from interpreter.ir import NONE
from ruleset.language.typed import nodes
from ruleset.language.typed.cards import id_field
from ruleset.language.typed.world import Field, World


def attr_read(node: nodes.Expr | None) -> nodes.Read | None:
    """Returns the node if it reads a plain attr of an item that can safely be worked out twice."""
    if not isinstance(node, nodes.Read) or node.effects:
        return None
    field = node.field
    is_attr = field.scope == "item" and not (field.changes or field.keys or field.scripts)
    return node if is_attr and NONE in field.values else None


def can_be_read_again(node: nodes.Expr) -> bool:
    """Whether the node reads such an attr of an item that will be the same on any later line."""
    holder = read.holder if (read := attr_read(node)) else None
    if isinstance(holder, nodes.Apply) and holder.op == "need":
        holder = holder.args[0]
    return isinstance(holder, nodes.Use) and not holder.variable.assignable


def causes(world: World, field: Field) -> list[str]:
    """Returns, for each item of the attr's kind, words that say that it has no value, or ""."""
    found = []
    for item, value in zip(world.items[field.first :], field.values, strict=False):
        printed = id_field(item.kind).printed.get(item.id)
        name = printed and printed.name or world.symbols[item.id]
        found.append(f"`{name}` has no `{field.name}`" if value == NONE else "")
    return found
