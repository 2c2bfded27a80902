"""Lowers `position` and `repetitions`.

The spec's `position` lists the values that make two positions the same. They are hashed as each
turn begins, and the runtime keeps the recent hashes. `repetitions` hashes the present position and
counts its matches among them.
"""

from functools import partial

from interpreter.ir import NONE, Expr, Local
from interpreter.runtime.rules import history
from ruleset.compiler.bitboards import cell_sets
from ruleset.compiler.core.lowering import SCALARS, Lowering, lowers
from ruleset.diagnostics.codes import Code
from ruleset.language.analysis.call_graph import reachable_code
from ruleset.language.typed import nodes
from ruleset.language.typed.types import Type

DIGEST = "digest"


def remember_position(out: Lowering) -> None:
    """Writes the code that stores the position's hash, if the spec has a `position`."""
    if out.rules.position:
        out.call(_digest_function(out))
        out.call(history.remember)


@lowers(SCALARS, "repetitions")
def _repetitions(out: Lowering, node: nodes.Apply) -> Expr:
    out.call(_digest_function(out))
    out.charge(out.limits.remembered // 4, node.span)
    return out.call(history.repetitions)


def _digest_function(out: Lowering) -> str:
    """Writes, once, the function that hashes the position. Returns its name."""

    def write() -> None:
        for node in reachable_code(*out.rules.position):
            if isinstance(node, nodes.Apply) and node.op == "repetitions":
                raise node.span.error(Code.CYCLE, "`position` cannot depend on `repetitions`")
        out.call(history.begin)
        for part in out.rules.position:
            if part.type.is_scalar:
                _add(out, part.type, out.value(part))
                continue
            add = partial(_add, out, part.type.each)
            # A constant list always has the same cells, so the filled ones are enough to hash.
            if isinstance(part, nodes.Constants) and (cells := cell_sets.filled_only(out, part)):
                out.each_cell(cells.write(), part.span, add)
            else:
                out.each(part, add)
            out.call(history.add, NONE)

    return out.function(DIGEST, 0, write)


def _add(out: Lowering, type: Type, value: Expr) -> None:
    """Adds a value to the hash.

    A zone is hashed with its contents. An item is hashed by what can be seen of it, and not by its
    number, so that swapping two copies gives the same position.
    """
    value = out.hold(value)
    if type.kind != "item":
        out.call(history.add, value)
    if type.kind == "item" or type.is_place and type.element:
        absent, present = out.branches(value.eq(NONE))
        with out.into(absent):
            out.call(history.add, NONE)
        with out.into(present):
            (_add_item if type.kind == "item" else _add_contents)(out, type, value)


def _add_contents(out: Lowering, zone: Type, value: Expr) -> None:
    out.call(history.add, out.layout["count"][value])
    item: Local = out.local(out.layout["top"][value])
    with out.loop(item.ne(NONE)), out.metered(out.rules.position[0].span):
        _add_item(out, zone.each, item)
        out.set(item, out.layout["below"][item])


def _add_item(out: Lowering, type: Type, item: Expr) -> None:
    for value in out.looks(out.world.kind_of(type), item):
        out.call(history.add, value)
