"""Checks `choose`, `may` and `can`."""

from functools import partial

from ruleset.diagnostics.codes import Code
from ruleset.language.check import coerce
from ruleset.language.check.abilities import settling
from ruleset.language.check.context import Context
from ruleset.language.check.lookup import me
from ruleset.language.syntax.parser import Syntax
from ruleset.language.typed import nodes, types
from ruleset.language.typed.nodes import Action, Expr, effects_of
from ruleset.language.typed.scope import Scope
from ruleset.language.typed.types import Type
from ruleset.spec.text.source import Span


def can(checker: Context, syntax: Syntax, scope: Scope) -> Expr:
    parts = syntax.parts[1:]
    if len(parts) not in (1, 2) or parts[0].kind not in ("NAME", "call"):
        raise syntax.span.error(Code.CALL, "write `can(action)` or `can(action, player)`")
    player = (
        checker.expression_without_decision(parts[1], scope)
        if parts[1:]
        else me(syntax.span, scope, "name a player")
    )
    action, args = _offer(checker, parts[0], scope, whole=False)
    effects = nodes.ASKS | effects_of([player], args)
    return nodes.Can(
        types.BOOL, syntax.span, effects, action, coerce.expect(player, "player"), args
    )


def as_value(checker: Context, syntax: Syntax, scope: Scope) -> Expr:
    """Checks a decision that is used as a value, which rules out `together`."""
    for part in syntax.parts:
        if part.kind == "TOGETHER":
            message = "a decision that is made together has no value; put it on a line of its own"
            raise part.span.error(Code.EFFECT, message)
    return decision(checker, syntax, scope)


def decision(checker: Context, syntax: Syntax, scope: Scope) -> Expr:
    parts = {part.kind: part for part in syntax.parts}
    offers: list[tuple[Action, ...]] = []
    offered: list[tuple[Action, tuple[Expr, ...]]] = []
    for group in (part for part in syntax.parts if part.kind == "offers"):
        first = len(offered)
        for name in group.parts:
            action, args = _offer(checker, name, scope, whole=True)
            # A move's text leaves out the arguments, so two offers of one action would look alike.
            # They are allowed only on either side of an `else`, where just one of them applies.
            if any(action is other for other, _ in offered[first if args else 0 :]):
                hint = "; its moves would look alike, so put `else` between them" if args else ""
                raise name.span.error(Code.DUPLICATE, f"`{action.name}` is offered twice{hint}")
            if "TOGETHER" in parts:
                checker.final_check(partial(_refuse_ending_the_turn, action, name.span))
            offered.append((action, args))
        offers.append(tuple(action for action, _ in offered[first:]))
    optional = "MAY" in parts
    if "ALWAYS" in parts and not optional:
        message = "`always` goes with `may`; `choose` is passed over only with `if able`"
        raise parts["ALWAYS"].span.error(Code.SYNTAX, message)
    player = _deciders(checker, syntax, parts, scope)
    actions, arguments = zip(*offered, strict=True)
    type = Type("action", optional=True, values=frozenset(action.index for action in actions))
    effects = effects_of([player], *arguments, *(action.do for action in actions))
    node = nodes.Decide(
        type,
        syntax.span,
        nodes.DECIDES | nodes.WRITES | effects,
        player,
        tuple(offers),
        optional,
        required=not optional and "IF_ABLE" not in parts,
        args=arguments,
        always="ALWAYS" in parts,
    )
    return settling.around(checker, node, scope)


def _refuse_ending_the_turn(action: Action, offer: Span) -> None:
    if effects_of(action.do) & nodes.ENDS_TURN:
        message = f"`{action.name}` can end the turn, which would lose the others' moves"
        raise offer.error(Code.EFFECT, message)


def _deciders(checker: Context, syntax: Syntax, parts: dict[str, Syntax], scope: Scope) -> Expr:
    """The player who decides, or for `together` the collection of players."""
    world = checker.world
    named = (
        checker.expression_without_decision(parts["by"].parts[0], scope) if "by" in parts else None
    )
    if "TOGETHER" in parts:
        everyone = coerce.constants(types.PLAYER, range(world.players), syntax.span)
        return coerce.collection_of(world, named, "player") if named else everyone
    if named and named.type.kind == "list":
        hint = "; add `together`, or ask each in turn with `for`"
        raise coerce.mismatch(named, "a player", hint)
    if named:
        return coerce.expect(named, "player")
    return me(syntax.span, scope, "add `by` and a player, or `together`")


def _offer(
    checker: Context, syntax: Syntax, scope: Scope, whole: bool
) -> tuple[Action, tuple[Expr, ...]]:
    """Checks an action's name with any arguments, and fits those to the action's params."""
    world = checker.world
    name, *written = syntax.parts or (syntax,)
    args = [
        coerce.as_item(world, checker.expression_without_decision(arg, scope)) for arg in written
    ]
    action = checker.action(name, args, whole)
    pairs = zip(action.params, args, strict=True)
    return action, tuple(coerce.stored(world, arg, param.type, param.name) for param, arg in pairs)
