"""Finds the number that each counter runs up to, so that it can be shown as `3 of 25`.

A limit is the top of a var's `range`, or a constant that an ending or a phase compares it with.
"""

from collections.abc import Iterator

from ruleset.language.typed import nodes
from ruleset.language.typed.nodes import Apply, Const, Expr, Read, Rules
from ruleset.language.typed.world import Field

HIGHEST_RANGE = 30  # A higher bound is a safeguard, and no target that players count toward.


class Counters:
    """`limits` has the limit of each var by its name, and `rounds` that of `round` by phase.

    `has_scores` is false for a game in which no rule uses the score.
    """

    def __init__(self, rules: Rules) -> None:
        counts = [
            var
            for var in rules.world.vars
            if var.scope in ("game", "player") and var.type.kind == "int" and not var.keys
        ]
        self.limits = {
            var.name: var.type.high
            for var in counts
            if var.type.low == 0 and 1 < var.type.high <= HIGHEST_RANGE
        }
        score = rules.world.player_fields["score"]
        used = nodes.walk(*nodes.statements_of(rules), *rules.ranks.values())
        self.has_scores = any(isinstance(node, Read) and node.field is score for node in used)
        self.rounds: dict[str, int] = {}
        for phase in rules.phases:
            for test in (*rules.endings.values(), phase.until, phase.next):
                for field, op, number in _comparisons(test):
                    if field is rules.world.flow["round"]:
                        self.rounds[phase.name] = number if op in (">", "<=") else number - 1
                    elif field in counts and field.scope == "game" and field.values[0] < number:
                        self.limits[field.name] = number


def _comparisons(test: Expr | None) -> Iterator[tuple[Field, str, int]]:
    """Yields each comparison of a var with a constant that can decide the test by itself."""
    match test:
        case nodes.Inline():
            yield from _comparisons(test.value)
        case Apply(op="or"):
            for part in test.args:
                yield from _comparisons(part)
        case Apply(op="if"):
            yield from _comparisons(test.args[0])
        case Apply(op="==" | ">=" | ">" | "<" | "<=", args=(var, Const() as limit)):
            # A var that could be `none` is checked before it is compared.
            var = var.args[0] if isinstance(var, Apply) and var.op == "need" else var
            if isinstance(var, Read) and var.type.kind == "int" and var.field.changes:
                yield var.field, test.op, limit.value
