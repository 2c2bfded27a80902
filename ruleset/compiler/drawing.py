"""Writes the functions that draw one legal move at random, without listing them all.

Each action has a pool of candidates that holds each of its legal moves exactly once. A candidate
is drawn from all the pools and tested, again and again, so every legal move is as likely as
another. If the draws keep failing, the moves are listed after all.
"""

import math
from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple

from interpreter import bits, ir
from interpreter.ir import NONE, Const, Expr, Local
from interpreter.program import SKIP
from interpreter.runtime import luck
from ruleset.compiler import cellsets, codes, twins
from ruleset.compiler.actions import Digits, Nest, broken_promise, moves_function
from ruleset.compiler.lowering import Lowering
from ruleset.compiler.purity import harmless, mentions
from ruleset.language import tree
from ruleset.language.tree import ME, Action, Apply, Variable

MOST_TRIES = 48
MOST_WASTE = 8  # how many candidates to allow for, where a pick depends on earlier ones

Accept = Callable[[Expr], None]  # writes what follows from a legal move's code


class Pool(NamedTuple):
    """`attempt` tests one candidate. It is given a number that is drawn from below `size`."""

    size: Expr
    attempt: Callable[[Expr, Accept], None]


class Choices(NamedTuple):
    """The candidates for one pick. `at` gives NONE for a number that stands for nothing."""

    size: Expr
    at: Callable[[Expr], Expr]


def write_drawer(out: Lowering, node: tree.Decide, pooled: bool, *given: Local) -> None:
    """It takes the player and each action's arguments, and gives whether there is a move."""
    rest = iter(given[1:])
    args = {action: [given[0], *(next(rest) for _ in action.params)] for action in node.actions}
    skips = out.local(0)

    def accept(code: Expr) -> None:
        out.store(out.layout["moves"], 0, ir.select(skips, SKIP, code) if node.optional else code)
        out.put("move_count", 1)
        out.add(ir.Return(ir.TRUE))

    out.call(luck.begin_decision)
    for group in node.offers:
        out.put("move_count", 0)
        pools = [_pool(out, action, args[action], pooled) for action in group]
        total = out.local(0)
        for pool in pools:
            out.set(total, total + pool.size)
        with out.when(total > 0):
            _try_pools(out, pools, total, skips if node.optional else None, accept)
            out.put("move_count", 0)
            for action in group:
                out.call(moves_function(out, action), *args[action])
            count = out.local(out.get("move_count"))
            with out.when(count > 0):
                index = out.call(luck.below, count + int(node.optional))
                accept(ir.select(index < count, out.layout["moves"][index], SKIP))
            out.set(skips, 0)
    if node.optional and node.always:
        accept(Const(SKIP))
    out.put("move_count", 0)


def _try_pools(
    out: Lowering, pools: Sequence[Pool], total: Expr, skips: Local | None, accept: Accept
) -> None:
    """Once `skip` is drawn, the draws go on only to learn whether it is on offer here."""
    tries = out.local(ir.select(total < 2 * MOST_TRIES, ir.binary(">>", total, 1) + 1, MOST_TRIES))
    with out.loop(tries > 0):
        index = out.local(out.call(luck.below, total + int(skips is not None)))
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
        out.set(tries, tries - 1)


def _pool(out: Lowering, action: Action, given: Sequence[Expr], pooled: bool) -> Pool:
    return (_by_picks if pooled and _has_pool(out, action) else _by_listing)(out, action, given)


def _by_listing(out: Lowering, action: Action, given: Sequence[Expr]) -> Pool:
    """The candidates are the moves that pass every `when`. Only `ensure` is left to test."""
    later = bool(action.ensure) and not twins.any_twins(out, action)
    start = out.local(out.get("move_count"))
    out.call(moves_function(out, action, ensured=not later), *given)

    def attempt(index: Expr, accept: Accept) -> None:
        code = out.local(out.layout["moves"][start + index])
        kept: Expr = ir.TRUE
        if later:
            digits = codes.decode(codes.numbered(out)[action.index], code)
            kept = broken_promise(out, action, [*given, *digits]).eq(NONE)
        with out.when(kept):
            accept(code)

    return Pool(out.local(out.get("move_count") - start), attempt)


def _is_early(out: Lowering, action: Action, number: int) -> bool:
    """Whether a pick's candidates can be gathered before any pick is drawn."""
    source = action.picks[number][1]
    return not number or harmless(source) and not mentions(source, dict(action.picks))


def _has_pool(out: Lowering, action: Action) -> bool:
    """Whether each legal move is one choice of an entry for each pick, with not too much waste."""
    sources = [source for _, source in action.picks]
    later = [source for n, source in enumerate(sources) if not _is_early(out, action, n)]
    return (
        all(pick.type.is_scalar for pick, _ in action.picks)
        and all(twins.distinct(out, source) for source in sources)
        and all(_can_thin(out, action, n) for n in range(len(sources)))
        and math.prod(source.type.high for source in later) <= MOST_WASTE
        and math.prod(source.type.high for source in sources) < out.limits.moves
    )


def _can_thin(out: Lowering, action: Action, number: int) -> bool:
    """Whether the topmost of some copies can stand for them all, before any test is made."""
    pick, source = action.picks[number]
    if not twins.has_twins(out, pick.type):
        return True
    whole_zone = isinstance(source, Apply) and source.op == "items"
    alone = sum(other.type == pick.type for other, _ in action.picks) == 1
    by_looks = all(twins.by_looks(code, {pick}) for code in tree.conditions_of(action))
    return (
        whole_zone and alone and by_looks and not action.ensure and _is_early(out, action, number)
    )


def _by_picks(out: Lowering, action: Action, given: Sequence[Expr]) -> Pool:
    size, early = out.local(0), dict[Variable, Choices]()
    nest = Nest(out, action, given)
    with out.metered(action.name.span, loops=False), out.when(nest.passes(0)):
        product: Expr = ir.TRUE
        for number, (pick, source) in enumerate(action.picks):
            if _is_early(out, action, number):
                early[pick] = _early_choices(out, action, number)
            product = product * (early[pick].size if pick in early else source.type.high)
        out.set(size, product)

    def attempt(index: Expr, accept: Accept) -> None:
        def level(digits: Digits) -> None:
            if len(digits) == len(action.picks):
                code = codes.encode(codes.numbered(out)[action.index], [*chain(*digits)])
                with out.when(nest.ensured(digits)):
                    accept(code)
                return
            pick, source = action.picks[len(digits)]
            choices = early.get(pick) or Choices(
                Const(source.type.high), partial(_entry, out, source)
            )
            drawn = index if len(action.picks) == 1 else out.call(luck.below, choices.size)
            value = out.bind(pick, choices.at(drawn))
            present = value.ne(NONE) if pick not in early or source.type.each.optional else ir.TRUE
            with out.when(present), out.when(nest.passes(len(digits) + 1)):
                level([*digits, [value]])

        nest.enter()
        with out.metered(action.name.span, loops=False):
            level([])

    return Pool(size, attempt)


def _early_choices(out: Lowering, action: Action, number: int) -> Choices:
    pick, source = action.picks[number]
    others = [other for other, _ in action.picks if other is not pick]
    own = (c.test for c in action.when if c.depth > number and not mentions(c.test, others))
    if found := cellsets.plan(out, source):
        sieves = [
            sieve for test in own for sieve in cellsets.sieves(out, found.board, pick, [test])
        ]
        if sieves or not isinstance(source, tree.Constants):
            cells = cellsets.narrowed(out, found, sieves).write()
            cells = cells._replace(members=out.hold(cells.members))
            return Choices(
                out.hold(bits.size(cells.members)), partial(cellsets.nth_lowest, out, cells)
            )
    if isinstance(source, Apply) and source.op == "range":
        low, high = (out.local(out.value(end)) for end in source.args)
        return Choices(out.hold(ir.select(high < low, 0, high - low + 1)), low.__add__)
    if twins.has_twins(out, pick.type):
        buffer, player = out.new_buffer(source.type, source.span), out.env[ME]
        assert isinstance(player, Expr)

        def keep_topmost(item: Expr) -> None:
            with out.when(twins.topmost(out, pick.type, item, player).eq(item)):
                out.append(buffer, item)

        out.each(source, keep_topmost)
    elif isinstance(source, Apply) and source.op == "items":
        zone = out.held(source.args[0])
        return Choices(out.local(out.layout["count"][zone]), partial(_item_at, out, source, zone))
    else:
        buffer = out.buffer(source)
    return Choices(buffer.length, buffer.array.__getitem__)


def _item_at(out: Lowering, source: tree.Expr, zone: Expr, depth: Expr) -> Expr:
    item = out.local(out.layout["top"][zone])
    out.charge(depth, source.span)
    with out.counting(0, depth):
        out.set(item, out.layout["below"][item])
    return item


def _entry(out: Lowering, source: tree.Expr, index: Expr) -> Expr:
    """One entry of a collection, in any fixed order, or NONE if it is not that long."""
    match source:
        case tree.Inline():
            out.bind_all(source.bindings)
            return _entry(out, source.value, index)
        case tree.Constants():
            return ir.select(index < len(source.values), out.table(source.values)[index], NONE)
        case Apply(op="if", args=(test, *sides)):
            then, otherwise = (partial(_entry, out, side, index) for side in sides)
            return out.either(out.value(test), then, otherwise)
        case tree.Comprehension(clauses=((variable, inner),)) if variable and _is_simple(inner):
            value = out.bind(variable, _entry(out, inner, index))
            return out.either(
                value.ne(NONE), partial(out.value, source.element), lambda: ir.NOTHING
            )
    found, left = out.local(NONE), out.local(index)

    def consume(value: Expr) -> None:
        out.set(found, ir.select(left.eq(0), out.hold(value), found))
        out.set(left, left - 1)

    out.each(source, consume)
    return found


def _is_simple(source: tree.Expr) -> bool:
    return source.type.each.is_scalar and not source.type.each.optional
