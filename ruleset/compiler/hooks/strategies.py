"""Writes the functions through which a bot follows each of the spec's strategies."""

from functools import partial

from interpreter import ir
from interpreter.execute.choosers import heuristic_of, preference_of
from interpreter.ir import NONE, Local
from interpreter.ir.program import SKIP
from ruleset.compiler.core.lowering import Lowering
from ruleset.compiler.moves import move_codes
from ruleset.compiler.moves.actions import bind_picks
from ruleset.language.typed.nodes import ME, Expr, Preference, Strategy


def write_strategies(out: Lowering) -> None:
    for name, strategy in out.rules.strategies.items():
        if strategy.prefer:
            out.function(preference_of(name), 1, partial(_write_preference, out, strategy))
        if strategy.heuristic:
            out.function(heuristic_of(name), 1, partial(_write_heuristic, out, strategy.heuristic))


def _write_heuristic(out: Lowering, heuristic: Expr, seat: Local) -> None:
    out.env[ME] = seat
    out.add(ir.Return(out.value(heuristic)))


def _write_preference(out: Lowering, strategy: Strategy, code: Local) -> None:
    """Writes how much a move is wanted: 0 if no line has it, and more for an earlier line."""
    out.env[ME] = out.get("player")
    for number, line in enumerate(strategy.prefer):
        with out.metered(line.span, loops=False):
            _write_line(out, line, code, len(strategy.prefer) - number)


def _write_line(out: Lowering, line: Preference, code: Local, rank: int) -> None:
    actions, index = move_codes.numbered(out), line.action.index if line.action else SKIP
    stop = actions[index + 1].offset if index + 1 < len(actions) else move_codes.MAX_CODES
    with out.when(ir.select(code >= actions[index].offset, code < stop, 0)):
        if line.action:
            bind_picks(out, line.action, move_codes.decode(actions[index], code))
        with out.when(out.chain(True, [partial(out.value, test) for test in line.tests])):
            order = out.value(line.order) if line.order else ir.FALSE
            out.add(ir.Return(order - NONE + (rank << 32)))
