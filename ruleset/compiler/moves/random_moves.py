"""Writes the functions that draw one legal move at random, without listing them all.

Each action has a pool of candidates that holds each of its legal moves exactly once. A candidate
is drawn from all the pools and tested, again and again, so every legal move is as likely as
another. If the draws keep failing, the moves are listed after all.
"""

import math
import operator
from collections.abc import Callable, Sequence
from functools import reduce
from itertools import chain
from typing import NamedTuple, cast

from interpreter import ir
from interpreter.ir import NONE, Const, Expr, Local, bits
from interpreter.ir.program import SKIP
from interpreter.runtime.rules import bot_rng, play
from ruleset.compiler.bitboards import cell_sets
from ruleset.compiler.bitboards.flooding import width_of
from ruleset.compiler.core.lowering import Cells, Lowering
from ruleset.compiler.lower import subsets
from ruleset.compiler.lower.collections import each_as
from ruleset.compiler.moves import duplicate_moves, move_codes, random_subsets
from ruleset.compiler.moves.actions import (
    Conditions,
    Digits,
    can_function,
    failed_ensure,
    moves_function,
)
from ruleset.compiler.moves.candidates import candidates, cells_in, is_early, is_merged
from ruleset.language.typed import nodes, types
from ruleset.language.typed.nodes import Action
from ruleset.language.typed.types import MAX_KEPT

MOST_TRIES = 48
COSTLY_TRY = 1 << 16  # A try counts as one more for each time that it takes this many steps.
COSTLY_TEST = 5000  # nodes
MOST_SOURCES = 1024
MOST_WASTE = 8  # the most combinations allowed for the picks that depend on earlier picks

Accept = Callable[[Expr], None]  # writes the statements that accept a legal move, given its code


class Pool(NamedTuple):
    """The candidates of one action.

    `attempt` writes the test of one candidate, given a random number below `size`.
    """

    size: Expr
    attempt: Callable[[Expr, Accept], None]


def write_drawer(out: Lowering, node: nodes.Decide, pooled: bool, *given: Local) -> None:
    """Writes the function that draws a move for one decision, and returns whether there is one.

    The function takes the player and each action's arguments. Unless `pooled`, it finds every
    action's candidates by listing, which takes less code.
    """
    rest = iter(given[1:])
    skips = out.local(0)

    def accept(code: Expr) -> None:
        out.store(out.layout["moves"], 0, ir.select(skips, SKIP, code) if node.optional else code)
        out.put("move_count", 1)
        out.add(ir.Return(ir.TRUE))

    out.call(bot_rng.begin_decision)
    for group in node.offers:
        args = {action: [given[0], *(next(rest) for _ in action.params)] for action in group}
        out.put("move_count", 0)
        steps = out.local(out.get("steps"))
        # `ensure` is put off only if the moves that it would refuse cannot overflow the list.
        lazily = sum(map(_most_moves, group)) < out.limits.moves
        pools = [_pool(out, one, args[one], len(group) > 1, pooled, lazily) for one in group]
        total = out.local(0)
        for pool in pools:
            out.set(total, total + pool.size)
        with out.when(total > 0):
            out.call(play.refund, steps)
            _try_pools(out, pools, total, skips if node.optional else None, accept)
            out.put("move_count", 0)
            for action in group:
                out.call(moves_function(out, action), *args[action])
            count = out.local(out.get("move_count"))
            with out.when(count > 0):
                index = out.call(bot_rng.below, count + int(node.optional))
                accept(ir.select(index < count, out.layout["moves"][index], SKIP))
            out.set(skips, 0)
    if node.optional and node.always:
        accept(Const(SKIP))
    out.put("move_count", 0)


def _pool(
    out: Lowering,
    action: Action,
    given: Sequence[Expr],
    among_others: bool,
    pooled: bool,
    lazily: bool,
) -> Pool:
    """Returns the quickest pool that fits the action."""
    if among_others and _is_costly(out, action):
        return _when_drawn(out, action, given)
    if pooled and _has_pool(out, action):
        return _by_picks(out, action, given, among_others)
    if pooled and _has_targets(out, action):
        return _by_targets(out, action, given)
    return _by_listing(out, action, given, lazily)


def _try_pools(
    out: Lowering, pools: Sequence[Pool], total: Expr, skips: Local | None, accept: Accept
) -> None:
    """Writes the loop that draws candidates until one is legal or the tries run out.

    `skip` is on offer only if the group has a legal move. So once `skip` is drawn, `skips` is set
    and the draws go on, to find out whether there is one.
    """
    tries = out.local(ir.select(total < 2 * MOST_TRIES, ir.binary(">>", total, 1) + 1, MOST_TRIES))
    # With this many candidates the moves may exceed `limits.moves`, which only listing can tell.
    out.set(tries, ir.select(total < out.limits.moves, tries, 0))
    steps = out.local(out.get("steps"))
    with out.loop(tries > 0):
        index = out.local(out.call(bot_rng.below, total + int(skips is not None)))
        if skips:
            out.set(skips, ir.select(index.eq(total), 1, skips))
            out.set(index, ir.select(index.eq(total), 0, index))
        with out.once() as attempt:
            for pool in pools[:-1]:
                with out.when(index < pool.size):
                    pool.attempt(index, accept)
                    out.add(ir.Break(attempt))
                out.set(index, index - pool.size)
            pools[-1].attempt(index, accept)
        out.set(tries, tries - 1 - ir.binary("//", out.call(play.refund, steps), COSTLY_TRY))


def _most_moves(action: Action) -> int:
    sources = (source for _, source in action.picks)
    return math.prod(
        random_subsets.most(one) if nodes.is_subsets(one) else one.type.high for one in sources
    )


def _by_listing(out: Lowering, action: Action, given: Sequence[Expr], lazily: bool) -> Pool:
    """Returns a pool that is made by listing the action's moves.

    If `lazily`, the costly `ensure` may be left out of the listing, and tested on each drawn move.
    """
    alike = any(duplicate_moves.has_copies(out, pick.type) for pick, _ in action.picks)
    later = lazily and bool(action.ensure) and not alike
    start = out.local(out.get("move_count"))
    out.call(moves_function(out, action, ensured=not later), *given)

    def attempt(index: Expr, accept: Accept) -> None:
        code = out.local(out.layout["moves"][start + index])
        kept: Expr = ir.TRUE
        if later:
            digits = move_codes.decode(move_codes.numbered(out)[action.index], code)
            kept = failed_ensure(out, action, [*given, *digits]).eq(NONE)
        with out.when(kept):
            accept(code)

    return Pool(out.local(out.get("move_count") - start), attempt)


def _is_costly(out: Lowering, action: Action) -> bool:
    """Whether the action has only one move, and testing it can be a great deal of work."""
    return (
        not action.picks and sum(out.summaries.of(c.test).work for c in action.when) > COSTLY_TEST
    )


def _when_drawn(out: Lowering, action: Action, given: Sequence[Expr]) -> Pool:
    """Returns a pool of one move, which is tested only if it is drawn."""

    def attempt(_: Expr, accept: Accept) -> None:
        with out.when(out.call(can_function(out, action), *given)):
            accept(Const(move_codes.numbered(out)[action.index].offset))

    return Pool(ir.TRUE, attempt)


def _has_pool(out: Lowering, action: Action) -> bool:
    """Whether the action's moves can be drawn pick by pick, without listing them.

    Each legal move must be exactly one combination of entries, and few draws may be wasted.
    """
    later = dict(pair for n, pair in enumerate(action.picks) if not is_early(action, n))
    return (
        all(_is_drawn_once(out, action, pick, pick in later) for pick, _ in action.picks)
        and math.prod(source.type.high for source in later.values()) <= MOST_WASTE
        and _most_moves(action) < 2**48
    )


def _is_drawn_once(out: Lowering, action: Action, pick: nodes.Variable, is_late: bool) -> bool:
    """Whether each different value of a pick can be exactly one of its candidates."""
    source = dict(action.picks)[pick]
    if not pick.type.is_scalar:
        return not is_late and random_subsets.can_draw(out, source)
    if source.type.high > MAX_KEPT:
        return False
    if duplicate_moves.has_copies(out, pick.type):
        return not is_late and duplicate_moves.can_skip_copies(out, action, pick)
    return duplicate_moves.distinct(out, source) or not is_late and is_merged(out, source)


def _has_targets(out: Lowering, action: Action) -> bool:
    """Whether the action picks one thing, and then one of the cells that depend on it."""
    if len(action.picks) != 2:
        return False
    (first, sources), (_, targets) = action.picks
    is_single = first.type.is_scalar and not sources.type.each.optional
    is_plain = (
        is_single
        and duplicate_moves.distinct(out, sources)
        and not duplicate_moves.has_copies(out, first.type)
    )
    return is_plain and sources.type.high <= MOST_SOURCES and bool(cells_in(out, targets, True))


def _by_targets(out: Lowering, action: Action, given: Sequence[Expr]) -> Pool:
    """Returns a pool that counts the cells for each value of the first pick, as a bitboard."""
    (first, sources), (second, targets) = action.picks
    conditions, size, span = Conditions(out, action, given), out.local(0), action.name.span
    board = out.world.board_of(second.type)
    values, starts = (
        out.new_buffer(types.list_of(types.INT, sources.type.high), span) for _ in range(2)
    )
    sets = out.frame.work_array(sources.type.high, width=width_of(board))

    def count() -> None:
        with out.when(conditions.passes(1)):
            cells = cells_in(out, targets, True)
            assert cells
            tests = cell_sets.prefilters(out, board, second, conditions.prefilters(2))
            members = out.hold(cell_sets.narrowed(out, cells, tests).write().members)
            out.store(sets, values.length, members)
            out.append(values, cast(Expr, out.env[first]))
            out.append(starts, size)
            out.set(size, size + bits.size(members))

    with out.metered(span, loops=False), out.when(conditions.passes(0)):
        each_as(out, first, sources, count, conditions.prefilters(1))

    def attempt(index: Expr, accept: Accept) -> None:
        conditions.enter()
        at = out.local(-1)
        out.each_of(starts, span, lambda start: out.set(at, at + (start <= index)))
        source = out.bind(first, values.array[at])
        cell = cell_sets.nth_lowest(out, Cells(board, sets[at]), index - starts.array[at])
        digits = [[source], [out.bind(second, cell)]]
        with (
            out.metered(span, loops=False),
            out.when(conditions.passes(1)),
            out.when(conditions.passes(2)),
        ):
            _accept_if_ensured(out, conditions, digits, accept)

    return Pool(size, attempt)


def _accept_if_ensured(
    out: Lowering, conditions: Conditions, digits: Digits, accept: Accept
) -> None:
    numbering = move_codes.numbered(out)[conditions.action.index]
    with out.when(conditions.ensured(digits)):
        accept(move_codes.encode(numbering, [*chain(*digits)]))


def _by_picks(out: Lowering, action: Action, given: Sequence[Expr], among_others: bool) -> Pool:
    """Returns a pool that draws a value for each pick in turn."""
    size, conditions = out.local(0), Conditions(out, action, given)
    with out.metered(action.name.span, loops=False), out.when(conditions.passes(0)):
        choices = [
            candidates(out, action, number, among_others)
            if pick.type.is_scalar
            else random_subsets.Subsets(out, source)
            for number, (pick, source) in enumerate(action.picks)
        ]
        out.set(size, reduce(operator.mul, (one.size for one in choices), ir.TRUE))

    def attempt(index: Expr, accept: Accept) -> None:
        def level(digits: Digits) -> None:
            if len(digits) == len(action.picks):
                _accept_if_ensured(out, conditions, digits, accept)
                return
            own, pick = choices[len(digits)], action.picks[len(digits)][0]
            drawn = index if len(action.picks) == 1 else out.call(bot_rng.below, own.size)
            if isinstance(own, random_subsets.Subsets):
                is_there, out.env[pick] = own.draw(drawn), own.chosen
                values = subsets.as_digits(out, own.chosen)
            else:
                values = [out.bind(pick, own.at(drawn))]
                is_there = values[0].ne(NONE)
            with out.when(is_there), out.when(conditions.passes(len(digits) + 1)):
                level([*digits, values])

        conditions.enter()
        with out.metered(action.name.span, loops=False):
            level([])

    return Pool(size, attempt)
