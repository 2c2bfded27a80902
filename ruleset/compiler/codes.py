"""Numbers every move that a game could ever offer."""

import math
from collections.abc import Sequence

from interpreter import ir
from interpreter.ir import Expr
from interpreter.program import Action, Pick
from ruleset.compiler.lowering import Lowering, sort_of
from ruleset.language import tree
from ruleset.language.world import World

MAX_CODES = 2**56


def numbered(out: Lowering) -> tuple[Action, ...]:
    """The actions by index. The first is `skip`."""

    def make() -> tuple[Action, ...]:
        actions, offset = [Action("skip", (), 0, False)], 1
        for action in out.rules.actions:
            picks = tuple(_pick(out.world, variable) for variable, _ in action.picks)
            actions.append(Action(str(action.name), picks, offset, action.secret))
            offset += math.prod(pick.size for pick in picks)
            if offset > MAX_CODES:
                raise action.name.error(
                    "limit", "these picks have too many combinations; split the action"
                )
        return tuple(actions)

    return out.cached("actions", make)


def _pick(world: World, variable: tree.Variable) -> Pick:
    domain = world.domain(variable.type)
    return Pick(variable.name, sort_of(variable.type), domain.start, max(1, len(domain)))


def encode(action: Action, values: Sequence[Expr]) -> Expr:
    code: Expr = ir.FALSE
    for pick, value in zip(action.picks, values, strict=True):
        code = code * pick.size + (value - pick.low)
    return code + action.offset


def decode(action: Action, code: Expr) -> list[Expr]:
    values, rest = [], code - action.offset
    for pick in reversed(action.picks):
        values.append(ir.binary("%", rest, pick.size) + pick.low)
        rest = ir.binary("//", rest, pick.size)
    return values[::-1]
