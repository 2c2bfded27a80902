"""Gives a number, its code, to every move that a game could ever offer.

Each action owns a range of codes that begins at its offset. Within that range, its picks are the
digits of a mixed-radix number. A single pick is one digit. A subset has a digit for each member
that it could have, where 0 stands for no member. A list of moves is thus a list of integers, and a
code means the same thing in every state.
"""

import math
from collections.abc import Sequence

from interpreter import ir
from interpreter.ir import NONE, Expr
from interpreter.ir.program import Action, Pick
from ruleset.compiler.core.lowering import Lowering, sort_of
from ruleset.diagnostics.codes import Code
from ruleset.language.typed import nodes
from ruleset.language.typed.world import World

MAX_CODES = 2**62


def numbered(out: Lowering) -> tuple[Action, ...]:
    """Returns the actions by index, with their offsets and picks. The first is `skip`."""

    def make() -> tuple[Action, ...]:
        actions, offset = [Action("skip", (), 0, False)], 1
        for action in out.rules.actions:
            picks = tuple(_pick(out.world, variable) for variable, _ in action.picks)
            actions.append(Action(str(action.name), picks, offset, action.secret))
            offset += _combinations(picks)
            if max(offset, _combinations(widened(actions[-1]).picks)) > MAX_CODES:
                remedy = "split the action"
                if any(pick.most for pick in picks):
                    remedy = (
                        "give `subsets` a lower largest size, or pick one at a time in a `while`"
                    )
                raise action.name.error(
                    Code.LIMIT, f"these picks have too many combinations; {remedy}"
                )
        return tuple(actions)

    return out.cached("actions", make)


def _pick(world: World, variable: nodes.Variable) -> Pick:
    type = variable.type
    domain = world.domain(type.single)
    most = 0 if type.is_scalar else type.high
    return Pick(variable.name, sort_of(type), domain.start, max(1, len(domain)), most)


def _combinations(picks: Sequence[Pick]) -> int:
    return math.prod(pick.radix ** min(pick.digits, MAX_CODES.bit_length()) for pick in picks)


def widened(action: Action) -> Action:
    """Returns the action with extra values in each pick, to mean "the same as an earlier pick".

    These wider codes are used only to compare moves, when duplicates are being removed.
    """
    return action._replace(
        picks=tuple(pick._replace(size=pick.size + n) for n, pick in enumerate(action.picks))
    )


def digits_of(action: Action) -> list[Pick]:
    """Returns the pick that each digit belongs to."""
    return [pick for pick in action.picks for _ in range(pick.digits)]


def encode(action: Action, values: Sequence[Expr]) -> Expr:
    """Writes a move's code. `values` has one for each digit, with NONE past a subset's end."""
    code: Expr = ir.FALSE
    for pick, value in zip(digits_of(action), values, strict=True):
        digit = (
            ir.select(value.eq(NONE), 0, value - pick.low + 1) if pick.most else value - pick.low
        )
        code = code * pick.radix + digit
    return code + action.offset


def decode(action: Action, code: Expr) -> list[Expr]:
    """Writes the reverse of `encode`."""
    values, rest = [], code - action.offset
    for pick in reversed(digits_of(action)):
        digit = ir.binary("%", rest, pick.radix)
        values.append(
            ir.select(digit, digit + pick.low - 1, NONE) if pick.most else digit + pick.low
        )
        rest = ir.binary("//", rest, pick.radix)
    return values[::-1]
