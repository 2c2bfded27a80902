"""Finds what a spec declares and never uses."""

from collections.abc import Iterator

from ruleset.diagnostics import Diagnostic, suggest
from ruleset.diagnostics.codes import Code
from ruleset.language.resolve import Index, Kind, Role, Symbol, resolve
from ruleset.language.typed import nodes
from ruleset.language.typed.abilities import Abilities
from ruleset.spec.load.document import Document

MUST_BE_USED = (Kind.PARAM, Kind.ZONE, Kind.EFFECT, Kind.VAR, Kind.DEFINE, Kind.STAT)


def unused_names(document: Document) -> Iterator[Diagnostic]:
    """Looks only at the spec's own files, since a variant need not tidy the one that it extends."""
    index, own = resolve(document), document.own_files
    for kind in MUST_BE_USED:
        symbols = (symbol for symbol in index.symbols if symbol.kind is kind)
        names = {symbol: index.definitions(symbol)[-1].span for symbol in symbols}
        inherited = [n.words for n in names.values() if n.text.source.name not in own]
        for symbol, name in names.items():
            if name.text.source.name in own and not _is_used(index, symbol):
                found = name.warning(Code.UNUSED, f"the {kind} `{name.words}` is never used")
                yield suggest(found, name, inherited, otherwise="use it, or remove it")


def never_raised(abilities: Abilities) -> Iterator[Diagnostic]:
    for event in abilities.events.values():
        if event.written and not event.function:
            message = f"the event `{event.name}` is never raised, so no ability for it can run"
            yield event.name.warning(Code.UNUSED, f"{message}; `raise` it, or remove it")


def _is_used(index: Index, symbol: Symbol) -> bool:
    """A define that only calls itself is not in use."""
    uses = (one for one in index.references(symbol) if one.role is Role.USE)
    return any(use.within is not symbol for use in uses)


def never_reached(document: Document, reached: set[str]) -> Iterator[Diagnostic]:
    """`reached` has the phases that the phase graph reaches in any setting."""
    phases = document.spec.phases
    is_variant = any(
        text.source.name not in document.own_files for text in (document.spec.ruleset, *phases)
    )
    for name in (name for name in phases if name not in reached):
        found = name.warning(Code.UNREACHABLE, f"the phase `{name}` is never reached")
        others = (other for other in phases if other in reached and is_variant)
        advice = "see `until` and `next` in the phases before it"
        yield suggest(found, name, others, otherwise=advice)


def never_offered(rules: nodes.Rules, document: Document) -> Iterator[Diagnostic]:
    """An action that only `can` asks about is a condition with a name, and so is in use."""
    used: set[int] = set()
    own, file = document.own_files, document.name
    pending: list[nodes.Expr | nodes.Stmt | None] = [*rules.setup, *rules.endings.values()]
    pending += [*rules.ranks.values(), rules.wins, *rules.invariants.values(), *rules.position]
    pending += [rules.heuristic, *rules.metrics.values()]
    pending += [rules.match_ups.value] if rules.match_ups else []
    for strategy in rules.strategies.values():
        pending += [strategy.heuristic, *(test for line in strategy.prefer for test in line.tests)]
    for phase in rules.phases:
        pending += [*nodes.statements_in(phase), phase.first, phase.until, phase.next]
    while pending:
        roots, pending = pending, []  # One walk enters each function only once.
        for node in nodes.walk(*roots):
            found = node.actions if isinstance(node, nodes.Decide) else []
            for action in [node.action] if isinstance(node, nodes.Can) else found:
                if action.index not in used:
                    used.add(action.index)
                    pending += [*action.do, *nodes.conditions_of(action)]
    unused = [action for action in rules.actions if action.index not in used]
    follow = {
        a
        for u in unused
        for n in nodes.walk(*u.do)
        if isinstance(n, nodes.Decide)
        for a in n.actions
    }
    for action in (action for action in unused if action not in follow):
        remedy = "add it to a `choose` or a `may`, or remove it"
        if action.name.source.name not in own:
            remedy += f" in {file}, with `{action.name}: null`"
        inherited = (
            a.name for a in rules.actions if a.name.source.name not in own and a not in unused
        )
        message = f"the action `{action.name}` is never offered"
        warning = action.name.warning(Code.NEVER_OFFERED, message)
        yield suggest(warning, action.name, inherited, otherwise=remedy)
