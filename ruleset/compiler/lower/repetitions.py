"""Lowers `position` and `repetitions`.

The spec's `position` lists the values that make two positions the same. They are hashed as each
turn begins, and the runtime keeps the recent hashes. `repetitions` hashes the present position and
counts its matches among them.

A whole board whose items have no vars is not walked for that. The state has a hash of each cell,
and the exclusive or of them all, which are kept up as items move, as in Zobrist hashing.
"""

from functools import partial, reduce
from operator import xor
from typing import cast

from interpreter import ir
from interpreter.ir import NONE, Array, Const, Expr, Local
from interpreter.runtime.rules import history
from interpreter.runtime.rules.bot_rng import FIRST_MIXER, GAMMA, SECOND_MIXER
from interpreter.runtime.rules.game_rng import BIAS, WORD
from ruleset.compiler.bitboards import cell_sets
from ruleset.compiler.core.lowering import SCALARS, Lowering, lowers
from ruleset.diagnostics.codes import Code
from ruleset.language.analysis.call_graph import reachable_code
from ruleset.language.typed import nodes
from ruleset.language.typed.types import Type
from ruleset.language.typed.world import Board
from ruleset.spec.model.params import MAX_PLAYERS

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
            if board := _kept_board(out, part):
                for word in range(2):
                    out.call(history.add, _hashes(out, board)[word])
                continue
            add = partial(_add, out, part.type.each)
            # A constant list always has the same cells, so the filled ones are enough to hash.
            if isinstance(part, nodes.Constants) and (cells := cell_sets.filled_only(out, part)):
                out.each_cell(cells.write(), part.span, add)
            else:
                out.each(part, add)
            out.call(history.add, NONE)

    return out.function(DIGEST, 0, write)


def _kept_board(out: Lowering, part: nodes.Expr) -> Board | None:
    if not (isinstance(part, nodes.Constants) and part.type.each.kind == "cell"):
        return None
    board, item = out.world.board_of(part.type.each), part.type.each.element
    fields = out.world.kind_of(item).fields.values() if item else ()
    is_plain = [field for field in fields if field.changes] == [out.world.owner]
    return board if is_plain and part.values == (*board.cells,) else None


def _mixed(hash: Expr, face: Expr, owner: Expr) -> Expr:
    """Adds an item to the hash of a cell, as `history.add` would."""
    look = face * (MAX_PLAYERS + 1) + ir.select(owner.eq(NONE), 0, owner + 1)
    return ir.binary("*%", ir.binary("+%", hash, look), FIRST_MIXER)


def _stirred(hash: Expr) -> Expr:
    return ir.binary("^", hash, ir.binary("&", ir.binary(">>", hash, 32), WORD))


def _words(out: Lowering, hash: Expr) -> list[Expr]:
    """Mixes a cell's hash once more, and splits it into the two slots that store it."""
    hash = out.hold(_stirred(out.hold(ir.binary("*%", hash, SECOND_MIXER))))
    return [ir.binary(">>", hash, 32), ir.binary("&", hash, WORD) - BIAS]


def _hashes(out: Lowering, board: Board) -> Array:
    """Returns two slots for the hash of the whole board, and then two for each cell."""
    if board not in out.layout.hashes:
        cells = {cell: ir.binary("*%", cell + 1, GAMMA) for cell in board.cells}
        for item, owner in zip(out.world.items, out.world.owner.values, strict=True):
            if item.zone in cells:
                cells[item.zone] = _stirred(_mixed(cells[item.zone], Const(item.id), Const(owner)))
        words = [cast(Const, word).value for hash in cells.values() for word in _words(out, hash)]
        out.layout.hashes[board] = out.layout.slots(
            [*(reduce(xor, words[n::2]) for n in (0, 1)), *words]
        )
    return out.layout.hashes[board]


def update(out: Lowering, board: Board, cell: Expr) -> None:
    """Writes code that keeps up a board's hash, if it has one, after a cell has changed."""
    if not (hashes := out.layout.hashes.get(board)):
        return
    layout = out.layout
    hash, item = out.local(ir.binary("*%", cell + 1, GAMMA)), out.local(layout["top"][cell])
    with out.loop(item.ne(NONE)):
        out.set(
            hash,
            _stirred(
                out.local(_mixed(hash, layout["face"][item], out.local(layout["owner"][item])))
            ),
        )
        out.set(item, layout["below"][item])
    for half, word in enumerate(map(out.local, _words(out, hash))):
        at = out.hold((cell - board.cells.start + 1) * 2 + half)
        out.store(hashes, half, ir.binary("^", hashes[half], ir.binary("^", hashes[at], word)))
        out.store(hashes, at, word)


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
