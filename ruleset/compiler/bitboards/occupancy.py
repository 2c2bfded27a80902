"""Keeps bitboards in the state: one of a board's filled cells, and one of each player's cells.

A cell belongs to the owner of its top item. A bitboard is added only when a rule first needs it, so
a game that never asks pays nothing to keep it up to date.
"""

from interpreter import ir
from interpreter.ir import NONE, Array, Expr, Local, bits
from ruleset.compiler.core.lowering import Lowering
from ruleset.language.typed.world import Board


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


def update(out: Lowering, zone: Local) -> None:
    """Writes code that updates the bitboards after a zone's top item has changed."""
    for (board, by_owner), sets in out.layout.occupancy.items():
        place = zone - board.cells.start
        with out.when(ir.select(place >= 0, place < len(board.cells), 0)):
            cell, nothing = out.local(bits.only(place, sets.width)), ir.Const(0, sets.width)
            top = out.local(owner_of_top(out, zone) if by_owner else out.layout["top"][zone])
            for index in range(sets.size):
                added = ir.select(top.eq(index) if by_owner else top.ne(NONE), cell, nothing)
                out.store(sets, index, bits.either(bits.without(sets[index], cell), added))
