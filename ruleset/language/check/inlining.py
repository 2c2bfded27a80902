"""Decides whether a use of a define becomes a call or a copy of its body, and makes the copy.

A copy lets the compiler see through the define: it can fold constants, walk a collection without
keeping it, and turn a test of cells into a set of bits. Copies also make the program larger, so
each define has an allowance of nodes for them.
"""

from dataclasses import replace
from typing import Any, TypeVar, cast

from ruleset.language.analysis.purity import may_stop_early
from ruleset.language.check.context import MAX_NODES, Context
from ruleset.language.typed import nodes
from ruleset.language.typed.nodes import Const, Constants, Expr, Function, Read, Stmt, Variable
from ruleset.spec.text.source import Span

TINY = 8  # A body of this many nodes is no larger than a call to it.
# The most nodes in all the copies of one define. A define that gives a value is allowed more,
# because such defines are used to list legal moves, where speed matters most.
VALUE_ALLOWANCE, STATEMENT_ALLOWANCE = 20_000, 2_000

T = TypeVar("T")


def should_inline(checker: Context, function: Function) -> bool:
    if function.recursive:
        return False
    if _must_inline(function):
        return True
    if function.size <= TINY:
        return True
    # There can be thousands of cards, and each runs seldom, so they share the define's code.
    if checker.owner.kind == "card":
        return False
    copied = checker.inlined[function.name]
    has_room = checker.room > MAX_NODES // 2  # Copies must not be what makes the rules too large.
    allowance = VALUE_ALLOWANCE if function.value else STATEMENT_ALLOWANCE
    return not copied or has_room and copied + function.size <= allowance


def _must_inline(function: Function) -> bool:
    """Whether the function takes or gives something that a call cannot pass."""
    if any(nodes.is_nested(param) for param in function.params):
        return True
    if function.value is None:
        return False
    value = function.value.value
    # A define may be just another name for a constant or a var. A call would hide that, and the
    # checker could then neither fold the constant nor assign to the var.
    plain = not (function.params or function.value.bindings)
    return (
        plain
        and isinstance(value, Const | Constants | Read)
        or isinstance(value, nodes.Table)
        or nodes.is_nested(value)
        or may_stop_early(value)
        or bool(value.effects & nodes.DECIDES or function.effects & nodes.DECIDES)
    )


def instantiate(checker: Context, function: Function, span: Span) -> Function:
    """Gives the code to inline at one use: a copy of the function, with variables of its own."""
    checker.inlined[function.name] += function.size
    if not function.inlined:
        # The first use takes the original, whose nodes already count toward the size limit.
        function.inlined = True
        checker.size += function.size
        return function
    checker.spend(function.size, span)
    fresh: dict[Variable, Variable] = {nodes.ME: nodes.ME}
    params, value, body = _copy((function.params, function.value, function.body), fresh)
    return replace(function, params=params, value=value, body=body)


def _copy(part: T, fresh: dict[Variable, Variable]) -> T:
    copy: Any = part
    if isinstance(part, Expr | Stmt):
        copy = object.__new__(type(part))
        vars(copy).update({name: _copy(value, fresh) for name, value in vars(part).items()})
    elif isinstance(part, Variable):
        copy = fresh.get(part) or fresh.setdefault(part, replace(part))
    elif isinstance(part, nodes.Clause):
        copy = nodes.Clause(_copy(part.variable, fresh), _copy(part.value, fresh))
    elif type(part) is tuple:
        copy = tuple([_copy(value, fresh) for value in copy])
    return cast(T, copy)
