"""Finds the abilities that would give away their own hidden card, or something else hidden."""

from collections.abc import Iterator

from ruleset.diagnostics import Diagnostic
from ruleset.diagnostics.codes import Code
from ruleset.language.analysis.tracing import Read, Tracer
from ruleset.language.typed import nodes
from ruleset.language.typed.nodes import HiddenAbility, Stmt, Variable

SHOWS = ("reveal", "move_one")


def ability_leaks(rules: nodes.Rules) -> Iterator[Diagnostic]:
    for modifier in rules.upkeep.modifiers:
        if read := next(_secrets_read(Tracer(rules.world), modifier), None):
            message = (
                "and the stat that this changes is shown; use a count of cards, which is public"
            )
            yield read.span.warning(Code.LEAK, f"{read}, {message}")
    for ability in rules.upkeep.hidden:
        if ability.body is None:
            message = (
                "this counts only while its item is hidden, so what it changes gives the item away"
            )
            yield ability.span.warning(Code.LEAK, f"{message}; make it a trigger that reveals `it`")
        elif decision := _first_decision(ability):
            message = (
                "this asks for a decision while its item is still hidden, and being asked gives "
                "the item away; put `reveal it to players` first"
            )
            yield decision.span.warning(Code.LEAK, message)


def _secrets_read(tracer: Tracer, modifier: Stmt) -> Iterator[Read]:
    """What a modifier reads that is hidden, apart from the item whose own stat it changes."""
    for node in nodes.walk(modifier, calls=False):
        if isinstance(node, nodes.Let):
            tracer.bind(node.variable, tracer.value(node.value))
        elif isinstance(node, Stmt):
            parts = (part for part in nodes.children(node) if isinstance(part, nodes.Expr))
            values = [tracer.value(part) for part in parts]
            if isinstance(node, nodes.For):
                tracer.bind(node.variable, values[0]._replace(reads=()))
            yield from (read for value in values for read in value.reads)


def _first_decision(ability: HiddenAbility) -> Stmt | None:
    """The first statement that asks a player, unless one before it has shown the item."""
    for statement in ability.body or ():
        for node in nodes.walk(statement):
            if _shows(node, ability.it, statement):
                return None
            if isinstance(node, nodes.Decide):
                return statement
    return None


def _shows(node: nodes.Expr | Stmt, it: Variable, line: Stmt) -> bool:
    """Whether a node of a line reveals or moves the item. A define that is given it may do so."""
    if not (isinstance(node, nodes.Do) and node.op in SHOWS):
        return False
    parts = nodes.walk(line, calls=False)
    return any(isinstance(part, nodes.Use) and part.variable is it for part in parts)
