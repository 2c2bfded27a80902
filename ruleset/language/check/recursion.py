"""Gives types to a define that uses itself.

Each level of a recursion could have a new signature, since `n - 1` has other bounds than `n`. So a
recursive use has its arguments widened to types that hold every level's values.

The type of the result is needed before the body has been checked, because the body uses it. It is
found by trial: assume a type, check the body, and see whether the body gives that type. The
types of the base cases are tried first, and are nearly always right.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain

from ruleset.diagnostics import SpecError
from ruleset.diagnostics.codes import Code
from ruleset.language.check import coerce
from ruleset.language.check.context import Context
from ruleset.language.syntax.parser import Syntax
from ruleset.language.typed import nodes, types
from ruleset.language.typed.definitions import Define
from ruleset.language.typed.nodes import Apply, Expr, Function, Stmt
from ruleset.language.typed.types import Type
from ruleset.language.typed.world import World
from ruleset.spec.parse.error_collector import Halt
from ruleset.spec.text.names import fold

# A widened collection has room for this many entries, or for one of each item or cell if more.
CAPACITY = 256
MOST_REFINEMENTS = 4

SHORT_CIRCUITS = ("and", "or", "if", "or_else", "cases")


def widened(world: World, type: Type) -> Type:
    """The most general type of the same kind, such as any number for a number from 1 to 6."""
    if type.kind == "list" and type.high:
        each = widened(world, type.each)
        counted = each.kind in ("item", "cell")
        return types.list_of(each, max(CAPACITY, len(world.domain(each)) if counted else 0))
    if type.kind in ("list", "map", "table", "none"):
        return type
    return coerce.widened(world, type)._replace(optional=type.optional)


def infer_result(
    checker: Context,
    function: Function,
    check: Callable[[], nodes.Inline],
    base_types: Iterable[Type],
) -> None:
    """Finds the type of a recursive function's result, and sets its `type` and `value`.

    `check` checks the body, taking each recursive call to give the current `function.type`.
    """
    failures: list[tuple[int, SpecError]] = []
    likely = (widened(checker.world, one) for one in base_types if one.single.kind != "none")
    known = len(checker.functions)
    for assumed in chain(likely, _candidates(checker.world)):
        for _ in range(MOST_REFINEMENTS):
            _forget(checker, known)
            room, function.type = checker.room, assumed
            checker.size = 0
            checker.recursed.discard(function)
            try:
                value = check()
            except Halt:
                raise
            except SpecError as error:
                _forget(checker, known)
                if function not in checker.recursed:
                    raise  # The error came before the assumption was used.
                failures.append((room - checker.room, error))
                break
            if function not in checker.recursed:
                # It is only a link in another define's cycle, and never calls itself directly.
                function.value, function.type = value, value.type
                return
            found = widened(checker.world, types.unify(value.type, assumed) or value.type)
            if found == assumed:
                function.value = value
                return
            assumed = found
    _forget(checker, known)
    if not failures:
        message = f"`{function.name}` uses itself, and gives another type of value each time"
        raise function.name.error(Code.TYPE, message)
    # The type under which the check got furthest is most likely the one that was meant.
    raise max(failures, key=lambda failure: failure[0])[1]


def base_cases(checker: Context, define: Define) -> Iterator[Define]:
    """Cuts a define down to each branch of its value that uses no define which is being checked."""
    running = {fold(instance.define.name) for instance in checker.instances}

    def is_base(syntax: Syntax) -> bool:
        return not (syntax.kind == "NAME" and syntax.word in running) and all(
            map(is_base, syntax.parts)
        )

    *lets, last = define.body
    pending = list(last.parts)
    while pending:
        branch = pending.pop()
        if branch.kind in ("conditional", "group"):
            pending += branch.parts[::-2]  # This leaves out a conditional's test.
        elif is_base(branch):
            yield define._replace(body=(*filter(is_base, lets), last._replace(parts=(branch,))))


def _forget(checker: Context, known: int) -> None:
    """Drops the functions that were checked under a wrong assumption."""
    while len(checker.functions) > known:
        checker.functions.popitem()


def _candidates(world: World) -> Iterator[Type]:
    """The types to try for a result, each single type followed by a collection of it."""
    scalars = [types.INT, types.BOOL, types.PLAYER]
    scalars += [board.type for board in world.boards.values()]
    scalars += [kind.type for kind in world.kinds.values()]
    scalars += [Type("zone", element=kind.type) for kind in world.kinds.values()]
    scalars += [types.enum_of(values) for values in world.enums.values() if values]
    for each in scalars:
        yield each
        yield widened(world, types.list_of(each, 1))


def refuse_endless(function: Function) -> None:
    """Raises an error if the function always calls itself, whatever happens in play."""
    pending, seen = list(_always_run(function.code)), {function}
    while pending:
        node = pending.pop()
        if isinstance(node, nodes.Call | nodes.Invoke):
            if node.function is function:
                message = f"`{function.name}` is used inside itself every time, so it never ends"
                raise node.span.error(Code.CYCLE, f"{message}; put this use under an `if`")
            if node.function not in seen and node.function.kind == "define":
                seen.add(node.function)
                pending += _always_run(node.function.code)
        pending += _always_run(_unconditional_children(node))


def _unconditional_children(node: Expr | Stmt) -> tuple[Expr | Stmt, ...]:
    """The children that run whenever the node does."""
    parts = tuple(nodes.children(node))
    if isinstance(node, nodes.Comprehension):
        return (node.clauses[0].value,)
    branches = isinstance(node, nodes.If | nodes.For | nodes.While)
    return parts[:1] if branches or isinstance(node, Apply) and node.op in SHORT_CIRCUITS else parts


def _always_run(code: tuple[Expr | Stmt, ...]) -> Iterator[Expr | Stmt]:
    """Yields the nodes in order, and stops after the first that may end the turn."""
    for node in code:
        yield node
        if node.effects & nodes.ENDS_TURN:
            return
