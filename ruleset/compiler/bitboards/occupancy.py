"""Keeps bitboards in the state: one of a board's filled cells, and one of each player's cells.

A cell belongs to the owner of its top item. A bitboard is added only when a rule first needs it, so
a game that never asks pays nothing to keep it up to date.

Each true-or-false var of the cells has a bitboard too.
"""

from functools import reduce

from interpreter import ir
from interpreter.ir import NONE, Array, Expr, bits
from ruleset.compiler.bitboards.flooding import set_of, width_of
from ruleset.compiler.core.lowering import Lowering
from ruleset.language.typed import types
from ruleset.language.typed.world import Board, Field


def available(out: Lowering, board: Board, by_owner: bool) -> bool:
    """Whether a bitboard is in the state, or can still be added to it.

    Code that is compiled after the state has been laid out can use only those that are already
    there.
    """
    return not out.layout.finished or (board, by_owner) in out.layout.occupancy


def filled(out: Lowering, board: Board) -> Expr:
    return _bitboards(out, board, False)[0]


def owned(out: Lowering, board: Board, player: Expr) -> Expr:
    return _bitboards(out, board, True)[player]


def owned_or_not(out: Lowering, board: Board, player: Expr) -> Expr:
    """Like `owned`, but for `none` it gives the cells that are nobody's."""
    sets, player = _bitboards(out, board, True), out.hold(player)
    every = set_of(board, board.cells)
    nobodys = reduce(bits.without, (sets[seat] for seat in range(sets.size)), ir.lift(every))
    return ir.select(player.eq(NONE), nobodys, sets[player])


def _bitboards(out: Lowering, board: Board, by_owner: bool) -> Array:
    """Returns a board's bitboards, adding them to the state when they are first asked for."""
    layout = out.layout
    if (board, by_owner) not in layout.occupancy:
        sets = [0] * (out.world.players if by_owner else 1)
        for place, cell in enumerate(board.cells):
            top = layout.initial[(layout["top"].base or 0) + cell]
            if top != NONE and (index := out.world.owner.values[top] if by_owner else 0) != NONE:
                sets[index] |= 1 << place
        layout.occupancy[board, by_owner] = layout.sets(sets, bits.width_for(len(board.cells)))
    return layout.occupancy[board, by_owner]


def owner_of_top(out: Lowering, zone: Expr) -> Expr:
    """Writes the owner of a zone's top item, or NONE if the zone is empty.

    For an empty zone it reads item 0's owner and discards it, which is quicker than a branch.
    """
    if not out.world.items:
        return ir.NOTHING
    top = out.local(out.layout["top"][zone])
    owner = out.local(out.layout["owner"][ir.select(top.eq(NONE), 0, top)])
    return ir.select(top.eq(NONE), NONE, owner)


def update(out: Lowering, board: Board, cell: Expr, zone: Expr) -> None:
    """Writes code that updates a board's bitboards at one cell, whose items are in `zone`."""
    for by_owner in (False, True):
        if sets := out.layout.occupancy.get((board, by_owner)):
            bit = out.local(bits.only(cell - board.cells.start, sets.width))
            top = out.local(owner_of_top(out, zone) if by_owner else out.layout["top"][zone])
            for index in range(sets.size):
                is_in = top.eq(index) if by_owner else top.ne(NONE)
                added = ir.select(is_in, bit, ir.Const(0, sets.width))
                out.store(sets, index, bits.either(bits.without(sets[index], bit), added))


def lay_out(out: Lowering) -> None:
    """Adds a bitboard for each plain true-or-false var of the cells."""
    for board in out.world.boards.values():
        for field in board.fields.values():
            is_plain = field.changes and not (field.keys or field.lasting or field.read_only)
            if is_plain and field.type == types.BOOL:
                members = sum(value << place for place, value in enumerate(field.values))
                out.layout.flags[field] = out.layout.sets([members], width_of(board))


def update_flag(out: Lowering, field: Field, place: Expr) -> None:
    """Writes code that updates a var's bitboard, if it has one, after its value at a cell."""
    if sets := out.layout.flags.get(field):
        bit, is_set = (
            out.local(bits.only(place, sets.width)),
            out.hold(out.layout.field(field)[place]),
        )
        added = ir.select(is_set, bit, ir.Const(0, sets.width))
        out.store(sets, 0, bits.either(bits.without(sets[0], bit), added))
