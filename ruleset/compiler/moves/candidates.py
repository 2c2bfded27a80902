"""Numbers the candidates for one pick, so that `random_moves` can draw one without listing them.

The candidates include every legal value exactly once. They may also include illegal values and
unused numbers, since the caller tests what it draws and tries again. Having fewer only saves tries.
"""

from collections.abc import Callable
from functools import partial
from operator import itemgetter
from typing import NamedTuple

from interpreter import ir
from interpreter.ir import NONE, Const, Expr, bits
from ruleset.compiler.bitboards import cell_sets
from ruleset.compiler.core.folding import Tabulated
from ruleset.compiler.core.lowering import Cells, Lowering
from ruleset.compiler.lower.collections import row_of
from ruleset.compiler.lower.tiles import tiles_on
from ruleset.compiler.moves import duplicate_moves
from ruleset.compiler.moves.actions import catching_faults
from ruleset.language.analysis.purity import cannot_fault, conjuncts, mentions, never_faults
from ruleset.language.typed import nodes
from ruleset.language.typed.nodes import Action, Apply

MOST_FILTERED = 16  # values
CHEAP, CHEAP_FOR_ITEMS = 2000, 40  # the most nodes that a test of each value may run


class Candidates(NamedTuple):
    """The number of candidates for a pick, and a function that writes the nth.

    `size` must not depend on the earlier picks, or some moves would be likelier than others. So it
    may be more than is needed, and `at` gives NONE for an unused number.
    """

    size: Expr
    at: Callable[[Expr], Expr]


def is_early(action: Action, number: int) -> bool:
    """Whether a pick's collection can be worked out before any pick is drawn."""
    source = action.picks[number][1]
    is_safe = (
        cannot_fault(source)
        or nodes.is_subsets(source)
        and all(map(never_faults, nodes.children(source)))
    )
    return not number or is_safe and not mentions(source, dict(action.picks))


def candidates(out: Lowering, action: Action, number: int, among_others: bool) -> Candidates:
    """Returns the candidates for the pick with this number, in the cheapest form that fits.

    With `among_others`, other actions are on offer too, so this one may often have no legal move.
    """
    pick, source = action.picks[number]
    if not is_early(action, number):
        return Candidates(Const(source.type.high), partial(_entry, out, source))
    if cells := _cells(out, action, number):
        return cells
    if isinstance(source, Apply) and source.op == "placements":
        board = out.world.board_of(pick.type)
        if board.pieces and board.pieces.are_tiles:
            item, cells_given = out.local(out.value(source.args[0])), source.args[1]
            return Candidates(*tiles_on(out, board).numbered(item, cells_given))
    if tests := _cheap_tests(out, action, number, among_others or len(action.picks) > 1):
        return _filtered(out, action, number, tests)
    if duplicate_moves.has_copies(out, pick.type):
        buffer = out.new_buffer(source.type, source.span)
        duplicate_moves.each_topmost(out, source, partial(out.append, buffer))
    elif isinstance(source, Apply) and source.op == "range":
        low, high = (out.local(out.value(end)) for end in source.args)
        return Candidates(out.hold(ir.select(high < low, 0, high - low + 1)), low.__add__)
    elif isinstance(source, Apply) and source.op == "items":
        zone = out.held(source.args[0])
        return Candidates(
            out.local(out.layout["count"][zone]), partial(_item_at, out, source, zone)
        )
    else:
        buffer = out.buffer(source)
    return Candidates(buffer.length, buffer.array.__getitem__)


def is_merged(out: Lowering, source: nodes.Expr) -> bool:
    """Whether a collection of cells may repeat one, which putting them in a bitboard prevents."""
    each = source.type.each
    return each.kind == "cell" and not (each.optional or duplicate_moves.distinct(out, source))


def cells_in(out: Lowering, source: nodes.Expr, by_looping: bool = False) -> cell_sets.Plan | None:
    """Plans a pick's cells as a bitboard. That takes a loop only if asked, or if it merges them."""
    each = source.type.each
    if (found := cell_sets.plan(out, source)) or each.kind != "cell" or each.optional:
        return found
    board = out.world.board_of(each)
    if not (by_looping or is_merged(out, source)):
        return None
    return cell_sets.Plan(board, lambda: Cells(board, cell_sets.as_bitboard(out, board, source)))


def _cheap_tests(out: Lowering, action: Action, number: int, often_fails: bool) -> list[nodes.Expr]:
    """Returns the conditions that are worth testing on every value of a pick, before any draw."""
    pick, source = action.picks[number]
    is_held = isinstance(source, Apply) and source.op == "items"
    others = {other for other, _ in action.picks if other is not pick}
    if source.type.each.optional or not (
        is_held or often_fails and source.type.high <= MOST_FILTERED
    ):
        return []
    parts = (part for c in action.when if c.depth > number for part in conjuncts(c.test))
    own = (test for test in parts if mentions(test, [pick]) and not mentions(test, others))
    most = CHEAP_FOR_ITEMS if is_held else CHEAP
    return [test for test in own if out.summaries.of(test).work <= most]


def _filtered(out: Lowering, action: Action, number: int, tests: list[nodes.Expr]) -> Candidates:
    """Returns the values that pass the tests. One whose test faults is kept, to fault if drawn."""
    pick, source = action.picks[number]
    kept = out.new_buffer(source.type, source.span)

    def keep_if_passing(value: Expr) -> None:
        assert isinstance(kept.length, ir.Local)
        value, checks = out.bind(pick, value), [partial(out.value, test) for test in tests]
        passes, _ = catching_faults(out, partial(out.chain, True, checks), ir.TRUE, ir.Local())
        passes = out.hold(passes.ne(0))
        out.store(kept.array, kept.length, value)
        out.set(kept.length, kept.length + passes)

    with out.remembering((*tests,), [pick]):
        if duplicate_moves.has_copies(out, pick.type):
            duplicate_moves.each_topmost(out, source, keep_if_passing)
        else:
            out.each(source, keep_if_passing)
    return Candidates(kept.length, kept.array.__getitem__)


def _cells(out: Lowering, action: Action, number: int) -> Candidates | None:
    """Returns the candidates from a bitboard, leaving out the cells that a condition refuses.

    A condition on this pick alone is applied at once. Of the conditions that also read earlier
    picks, the one that lets fewest cells through is applied at each draw, if it at least halves
    their number.
    """
    pick, source = action.picks[number]
    if not (found := cells_in(out, source)):
        return None
    earlier, later = dict(action.picks[:number]), dict(action.picks[number + 1 :])
    parts = (part for c in action.when if c.depth > number for part in conjuncts(c.test))
    tests = [test for test in parts if not mentions(test, later)]
    planner = partial(cell_sets.tests_of, out, found.board, pick)
    prefilters = [plan for t in tests if not mentions(t, earlier) and (plan := planner().plan(t))]
    dependent = (test for test in tests if mentions(test, earlier))
    most, tightest = min(
        ((planner().most(t), t) for t in dependent), key=itemgetter(0), default=(0, None)
    )
    narrow = planner().plan(tightest) if tightest and 2 * most <= source.type.high else None
    is_plain = isinstance(out.folded(source), nodes.Constants) and not is_merged(out, source)
    if is_plain and not (prefilters or narrow):
        return None
    cells = cell_sets.narrowed(out, found, prefilters).write()
    cells = cells._replace(members=out.hold(cells.members))
    size = out.hold(bits.size(cells.members))
    if not narrow:
        return Candidates(size, partial(cell_sets.nth_lowest, out, cells))
    return Candidates(
        out.hold(ir.select(size < most, size, most)), partial(_nth_passing, out, cells, narrow)
    )


def _nth_passing(out: Lowering, cells: Cells, narrow: Callable[[], Expr], index: Expr) -> Expr:
    """Writes the nth of the cells that pass `narrow`, or NONE if there are too few."""
    cells = cells._replace(members=out.hold(bits.both(cells.members, narrow())))
    nth = partial(cell_sets.nth_lowest, out, cells, index)
    return out.either(index < bits.size(cells.members), nth, lambda: ir.NOTHING)


def _item_at(out: Lowering, source: nodes.Expr, zone: Expr, depth: Expr) -> Expr:
    item = out.local(out.layout["top"][zone])
    out.charge(depth, source.span)
    with out.counting(0, depth):
        out.set(item, out.layout["below"][item])
    return item


def _entry(out: Lowering, source: nodes.Expr, index: Expr) -> Expr:
    """Writes one entry of a collection, or NONE if the collection is not that long."""
    match source := out.folded(source):
        case Tabulated():
            entries, start, stop = row_of(out, source)
            return ir.select(start + index < stop, entries[start + index], NONE)
        case nodes.Inline():
            out.bind_all(source.bindings)
            return _entry(out, source.value, index)
        case nodes.Constants():
            return ir.select(index < len(source.values), out.table(source.values)[index], NONE)
        case Apply(op="if", args=(test, *sides)):
            then, otherwise = (partial(_entry, out, side, index) for side in sides)
            return out.either(out.value(test), then, otherwise)
        case nodes.Comprehension(clauses=((variable, inner),)) if variable and _is_simple(inner):
            value = out.bind(variable, _entry(out, inner, index))
            element = partial(out.value, source.element)
            return out.either(value.ne(NONE), element, lambda: ir.NOTHING)
    found, left = out.local(NONE), out.local(index)

    def consume(value: Expr) -> None:
        out.set(found, ir.select(left.eq(0), out.hold(value), found))
        out.set(left, left - 1)

    out.each(source, consume)
    return found


def _is_simple(source: nodes.Expr) -> bool:
    return source.type.each.is_scalar and not source.type.each.optional
