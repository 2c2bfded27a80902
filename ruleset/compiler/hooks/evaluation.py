"""Writes the functions with which bots and reports judge a position.

A player's standing has two parts. The tier says which of the conditions at the start of the rank
they meet, and it counts first. The merit is the number that they try to lead in, such as the score.
"""

from functools import partial
from itertools import takewhile

from interpreter import ir
from interpreter.ir import Local
from interpreter.runtime.mcts import ucb_tree
from ruleset.compiler.core.lowering import Lowering
from ruleset.compiler.moves.actions import catching_faults
from ruleset.language.typed.nodes import ME, Expr, Rules

MOST_TIERS = 30  # so that the tier's bits and a merit fit in one 64-bit number


def merit_key(rules: Rules) -> str | None:
    """Returns the label of the rank's entry that is the merit, or None if the score is."""
    numbers = (label for label, key in rules.ranks.items() if key.type.kind == "int")
    return None if rules.payoff else next(numbers, None)


def tiers_of(rules: Rules) -> list[Expr]:
    """Returns the conditions that the rank begins with, such as `me.active`."""
    return list(takewhile(lambda key: key.type.kind == "bool", rules.ranks.values()))[:MOST_TIERS]


def measured(rules: Rules) -> list[Expr]:
    """Returns what is worked out as a game ends: the metrics, and then any `match_ups`."""
    return [*rules.metrics.values(), *([rules.match_ups.value] if rules.match_ups else [])]


def write_metrics(out: Lowering) -> None:
    """Writes `metric(number, seat)` and `tier(seat)`."""

    def tier(seat: Local) -> None:
        out.env[ME], level = seat, out.local(0)
        for key in tiers_of(out.rules):
            met = catching_faults(out, partial(out.value, key), ir.FALSE, Local())[0]
            out.set(level, level * 2 + met)
        out.add(ir.Return(level))

    def metric(number: Local, seat: Local) -> None:
        def give(node: Expr) -> None:
            out.add(ir.Return(out.value(node)))

        out.env[ME] = seat
        out.switch(number, [(n, partial(give, m)) for n, m in enumerate(measured(out.rules))])

    out.function("metric", 2, metric)
    out.function("tier", 1, tier)


def write_merits(out: Lowering) -> None:
    """Writes `merit(seat)` and `heuristic(seat)`, and sets the constants of the tree search."""
    rules, memory = out.rules, out.layout.memory
    for_score = bool(rules.payoff or rules.ranks and out.world.players == 1)
    key = rules.ranks.get(merit_key(rules) or "")

    def merit(seat: Local) -> None:
        """Falls back to the score on a fault, since a rank may be undefined before the end."""
        out.env[ME], score = seat, out.layout["score"][seat]
        out.add(
            ir.Return(
                catching_faults(out, partial(out.value, key), score, Local())[0] if key else score
            )
        )

    def heuristic(seat: Local) -> None:
        out.env[ME] = seat
        out.add(
            ir.Return(out.value(rules.heuristic) if rules.heuristic else out.call("merit", seat))
        )

    out.function("merit", 1, merit)
    out.function("heuristic", 1, heuristic)
    memory["for_score"], memory["has_heuristic"] = int(for_score), int(bool(rules.heuristic))
    certain = not (memory["has_secrets"] or out.most_outcomes)
    memory["duel"] = int(certain and out.world.players == 2 and bool(rules.ranks) and not for_score)
    memory["exploration_table"] = ir.table(ucb_tree.EXPLORATION_TABLE)
    memory["inv_sqrt_table"] = ir.table(ucb_tree.INV_SQRT_TABLE)
