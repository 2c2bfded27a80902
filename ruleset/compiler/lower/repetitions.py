"""Lowers `position` and `repetitions`."""

from functools import partial

from interpreter.ir import NONE, Expr, Local
from interpreter.runtime.rules import history
from ruleset.compiler.bitboards import cell_sets
from ruleset.compiler.core.lowering import SCALARS, Lowering, lowers
from ruleset.diagnostics.codes import Code
from ruleset.language.typed import nodes
from ruleset.language.typed.types import Type

DIGEST = "digest"


def remember_position(out: Lowering) -> None:
    if out.rules.position:
        out.call(_digest_function(out))
        out.call(history.remember)


@lowers(SCALARS, "repetitions")
def _repetitions(out: Lowering, node: nodes.Apply) -> Expr:
    if out.digesting:
        raise node.span.error(Code.CYCLE, "`position` cannot depend on `repetitions`")
    out.call(_digest_function(out))
    out.charge(out.limits.remembered // 4, node.span)
    return out.call(history.repetitions)


def _digest_function(out: Lowering) -> str:
    def write() -> None:
        out.digesting = True
        out.call(history.begin)
        for part in out.rules.position:
            if part.type.is_scalar:
                _add(out, part.type, out.value(part))
                continue
            add = partial(_add, out, part.type.each)
            # Which cells a fixed list has goes without saying, so its empty ones can be left out.
            if isinstance(part, nodes.Constants) and (cells := cell_sets.filled_only(out, part)):
                out.each_cell(cells.write(), part.span, add)
            else:
                out.each(part, add)
            out.call(history.add, NONE)
        out.digesting = False

    return out.function(DIGEST, 0, write)


def _add(out: Lowering, type: Type, value: Expr) -> None:
    """A zone counts with what is in it, and an item by how it looks, so copies are alike."""
    value = out.hold(value)
    if type.kind != "item":
        out.call(history.add, value)
    if type.kind == "item" or type.is_place and type.element:
        absent, present = out.branches(value.eq(NONE))
        with out.into(absent):
            out.call(history.add, NONE)
        with out.into(present):
            (_add_looks if type.kind == "item" else _add_contents)(out, type, value)


def _add_contents(out: Lowering, zone: Type, value: Expr) -> None:
    out.call(history.add, out.layout["count"][value])
    item: Local = out.local(out.layout["top"][value])
    with out.loop(item.ne(NONE)), out.metered(out.rules.position[0].span):
        _add_looks(out, zone.each, item)
        out.set(item, out.layout["below"][item])


def _add_looks(out: Lowering, type: Type, item: Expr) -> None:
    for value in out.looks(out.world.kind_of(type), item):
        out.call(history.add, value)
