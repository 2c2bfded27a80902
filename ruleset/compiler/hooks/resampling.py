"""Writes the hooks for resampling, which deals again whatever one seat cannot see.

The result is called a guess. It must satisfy each zone's `holds`, and it has new values for the
hidden vars and the sealed moves.
"""

from functools import partial
from itertools import takewhile

from interpreter import ir
from interpreter.ir import Expr, Local
from interpreter.runtime.rules import game_rng
from ruleset.compiler.core.lowering import Lowering, includes
from ruleset.diagnostics.codes import Code
from ruleset.language.analysis.places import Places
from ruleset.language.analysis.purity import conjuncts
from ruleset.language.typed import nodes, types
from ruleset.language.typed.nodes import ME, Apply
from ruleset.language.typed.world import Field, Keys, Kind, World


def write_secrets(out: Lowering) -> None:
    """Writes `holds`, `admits`, `redraw_secrets` and `redraw_sealed`.

    `holds(zone, item)` tests the zone's whole rule. `admits` tests only the part that does not
    depend on where the other items are, so it can be used in the middle of a deal.
    """
    whole = {key: conjuncts(test) for key, (_, test) in out.rules.holds.items()}
    # A later condition may rely on an earlier one, so only those at the front can be tested alone.
    alone = {
        key: list(takewhile(partial(_needs_only_the_item, out.world), tests))
        for key, tests in whole.items()
    }
    out.function("holds", 2, partial(_holds, out, whole))
    out.function("admits", 2, partial(_holds, out, alone))
    out.layout.memory["needs_repair"] = int(alone != whole)
    out.function("redraw_secrets", 1, partial(_redraw, out))
    out.function("redraw_sealed", 1, partial(_redraw_sealed, out))
    out.layout.memory["holds_site"] = ir.table(_blame(out, k) for k in out.world.kinds.values())


def _needs_only_the_item(world: World, test: nodes.Expr) -> bool:
    """Whether a condition's result for an item is the same in every guess."""
    places, entered = Places(world, [test]), set[nodes.Function]()

    def is_fixed(node: nodes.Expr | nodes.Stmt) -> bool:
        match node:
            # The size of a zone is public, so a guess keeps it.
            case Apply(op="count" | "empty", args=(Apply(op="items", args=(zone,)),)):
                return all(map(is_fixed, nodes.children(zone)))
            case nodes.Can() | nodes.StatValue():
                return False
            case nodes.Read(field=var) if var.visible != "all" or var.type.kind == "item":
                return False
            # A public var stays with its place, so its value depends on where the item is dealt.
            case nodes.Read(field=var) if var.on_back and var.changes:
                return False
            case nodes.Expr() if node.type.single.is_place and places.any_hidden(places.of(node)):
                return False
        if isinstance(node, nodes.Call) and node.function not in entered:
            entered.add(node.function)
            return all(map(is_fixed, (*node.args, *node.function.code)))
        return all(map(is_fixed, nodes.children(node)))

    return is_fixed(test)


def _holds(out: Lowering, tests: dict[str, list[nodes.Expr]], zone: Local, item: Local) -> None:
    out.put("steps", out.limits.steps)
    for key, (it, _) in out.rules.holds.items():
        zones, width = out.world.piles[key].zones, out.world.piles[key].width
        with out.when(ir.select(zone >= zones.start, zone < zones.stop, 0)):
            out.env = {it: item, ME: ir.binary("//", zone - zones.start, width)}
            if keys := out.world.piles[key].keys:
                _bind_keys(out, keys, zone - zones.start)
            out.add(ir.Return(out.chain(True, [partial(out.value, test) for test in tests[key]])))
    out.add(ir.Return(ir.TRUE))


def _bind_keys(out: Lowering, keys: Keys, index: Expr) -> None:
    """Names the keys of the zone that has this index in its table."""
    stride = len(keys.values)
    for variable, axis in zip(nodes.KEYS, keys.axes or (keys,), strict=False):
        stride //= len(axis.values)
        place = ir.binary("%", ir.binary("//", index, stride), len(axis.values))
        out.env[variable] = out.table(axis.values)[place]


def _blame(out: Lowering, kind: Kind) -> int:
    """Returns the site to report if no deal of this kind of item satisfies every `holds`."""
    tests = (test for it, test in out.rules.holds.values() if it.type == kind.type)
    span = next((test.span for test in tests), kind.name.span)
    message = (
        f"the hidden {kind.name} items cannot be dealt so that every `holds` is true; one is wrong"
    )
    return out.site(span, Code.HOLDS, message)


def _redraw_sealed(out: Lowering, seat: Local) -> None:
    for redraw in out.redraws:
        redraw(seat)


def _redraw(out: Lowering, seat: Local) -> None:
    """Writes code that gives a random value to each var that the seat cannot see."""
    for var in out.world.vars:
        if var.visible != "all":
            with out.counting(0, len(var.values)) as (index, _):
                holder = ir.binary("//", index, var.width)
                hidden_from = {"owner": holder.ne(seat), "others": holder.eq(seat)}
                with out.when(hidden_from.get(var.visible, ir.TRUE)):
                    out.store(out.layout.field(var), index, _any_value(out, var, index))
    for (kind, var), altered in out.layout.altered.items():
        start, stop = ((end - var.first) * var.width for end in (kind.items.start, kind.items.stop))
        with out.counting(start, stop) as (index, _):
            item = ir.binary("//", index, var.width) + var.first
            unseen = ir.negate(includes(out.layout["known"][item], seat))
            with out.when(includes(altered[0], seat)), out.when(unseen):
                out.store(out.layout.field(var), index, _any_value(out, var, index))


def _any_value(out: Lowering, var: Field, index: Expr) -> Expr:
    """Writes a random value of the var's type, or its initial value if those cannot be listed."""
    type = var.type
    if var.lasting:
        return ir.NOTHING
    if type.kind == "enum":
        return out.table(sorted(type.values))[out.call(game_rng.draw, len(type.values))]
    if type.kind not in ("cell", "player", "bool", "int") or type.present == types.INT:
        return out.table(var.values)[index]
    domain = out.world.domain(type)
    return out.call(game_rng.draw, min(len(domain), ir.LARGEST)) + domain.start
