"""Lowers the search for the items whose abilities may apply, and who `me` is in them.

The state has a word for each zone that any search looks in, with a bit for each search that would
find an item there. A search passes over a zone whose bit is clear, so an event or a stat costs next
to nothing unless some card in play has to do with it. Searches share bits if there are more than a
word has, which only makes some of them look in vain.
"""

from functools import reduce

from interpreter import ir
from interpreter.ir import NONE, Array, Expr, Local
from ruleset.compiler.core.lowering import SCALARS, STREAMS, Consumer, Lowering, lowers
from ruleset.language.typed import nodes
from ruleset.language.typed.nodes import Apply, Search

BITS = 31


def _bit(out: Lowering, search: Search) -> int:
    tables = [one.scripts for one in out.rules.upkeep.searches]
    return 1 << tables.index(search.scripts) % BITS


def _bits_by_item(out: Lowering) -> list[int]:
    bits = [0] * len(out.world.items)
    for search in out.rules.upkeep.searches:
        bit = _bit(out, search)
        for item, script in enumerate(search.scripts.values, search.scripts.first):
            bits[item] |= 0 if script == NONE else bit
    return bits


def _searched(out: Lowering) -> set[int]:
    return {zone for search in out.rules.upkeep.searches for zone in search.zones}


def lay_out(out: Lowering) -> None:
    if searched := _searched(out):
        words = [0] * len(out.world.zones)
        for item, bits in zip(out.world.items, _bits_by_item(out), strict=True):
            words[item.zone] |= bits if item.zone in searched else 0
        out.layout.presence = out.layout.slots(words)


def update(out: Lowering, zone: Local) -> None:
    """Writes code that works out a zone's word again, after its items have changed."""
    layout, searched = out.layout, _searched(out)
    if layout.presence is None:
        return
    with out.when(out.table(int(n in searched) for n in range(len(out.world.zones)))[zone]):
        word, item = out.local(0), out.local(layout["top"][zone])
        with out.loop(item.ne(NONE)):
            out.set(word, ir.binary("|", word, out.table(_bits_by_item(out))[item]))
            out.set(item, layout["below"][item])
        out.store(layout.presence, zone, word)


def _zone_orders(out: Lowering, search: Search) -> Array:
    """For each player whose turn it may be, the order in which to look in a search's zones."""
    world = out.world

    def rank(first: int, zone: int) -> int:
        owner = world.zones[zone].owner
        return -1 if owner is None else (owner - first) % world.players

    seats = range(world.players)
    return out.table(z for p in seats for z in sorted(search.zones, key=lambda z: rank(p, z)))


@lowers(STREAMS, nodes.Holders)
def _each_holder(out: Lowering, node: nodes.Holders, consume: Consumer) -> None:
    layout, search, size = out.layout, node.search, len(node.search.zones)
    presence, scripts, bit = layout.presence, layout.field(search.scripts), _bit(out, search)
    if presence is None or not size:
        return
    worth_it: Expr = ir.TRUE
    if size <= BITS and not search.with_hidden:
        words = (presence[zone] for zone in search.zones)
        worth_it = ir.binary("&", reduce(lambda a, b: ir.binary("|", a, b), words), bit).ne(0)
    with out.when(worth_it):
        first = out.local(_whose_turn(out, node) * size)
        with out.metered(node.span, size), out.counting(first, first + size) as (index, _):
            zone = out.local(_zone_orders(out, search)[index])
            hidden = layout["viewers"][zone].ne(layout.everyone) if search.with_hidden else ir.FALSE
            takes_all = out.hold(hidden)
            with out.when(ir.select(takes_all, 1, ir.binary("&", presence[zone], bit).ne(0))):
                item = out.local(layout["bottom"][zone])
                with out.metered(node.span, layout["count"][zone]), out.loop(item.ne(NONE)):
                    with out.when(
                        ir.select(takes_all, 1, scripts[item - search.scripts.first].ne(NONE))
                    ):
                        consume(item)
                    out.set(item, layout["above"][item])


@lowers(STREAMS, "in_turn_order")
def _each_player(out: Lowering, node: Apply, consume: Consumer) -> None:
    first, players = out.local(_whose_turn(out, node)), out.world.players
    with out.metered(node.span, players), out.counting(0, players) as (ahead, _):
        player = out.hold(ir.binary("%", first + ahead, players))
        with out.when(out.layout["active"][player]):
            consume(player)


@lowers(SCALARS, "whose_turn")
def _whose_turn(out: Lowering, node: nodes.Expr) -> Expr:
    return ir.select(out.get("current").eq(NONE), out.get("next_player"), out.get("current"))


def zone_owners(out: Lowering) -> Array:
    return out.table(NONE if zone.owner is None else zone.owner for zone in out.world.zones)


@lowers(SCALARS, "controller")
def _controller(out: Lowering, node: Apply) -> Expr:
    """The player whose zone an item is in, or else its owner, or else whoever's turn it is."""
    item = out.held(node.args[0])
    player = out.local(zone_owners(out)[out.layout["zone"][item]])
    with out.when(player.eq(NONE)):
        owner = out.local(out.layout["owner"][item])
        out.set(player, ir.select(owner.eq(NONE), _whose_turn(out, node), owner))
    return player


@lowers(SCALARS, "zone_of")
def _zone_of(out: Lowering, node: Apply) -> Expr:
    return out.layout["zone"][out.value(node.args[0])]


@lowers(SCALARS, "is_hidden")
def _is_hidden(out: Lowering, node: Apply) -> Expr:
    return out.layout["viewers"][_zone_of(out, node)].ne(out.layout.everyone)
