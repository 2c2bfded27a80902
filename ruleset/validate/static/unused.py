"""Finds what a spec declares and never uses."""

from collections.abc import Iterable, Iterator

from ruleset.diagnostics import Diagnostic, suggest
from ruleset.diagnostics.codes import Code
from ruleset.language.check.actions import Checker
from ruleset.language.typed import nodes
from ruleset.spec import model
from ruleset.spec.load.document import Document
from ruleset.spec.text.names import fold
from ruleset.spec.text.source import Text


def unused_names(document: Document, checker: Checker) -> Iterator[Diagnostic]:
    """Only in the spec's own file. A variant need not tidy the one that it extends."""
    spec, world = document.spec, checker.world
    parts = spec.components or model.Components.model_construct()
    holders: list[model.Items | model.Board] = [*parts.items.values(), *parts.boards.values()]
    defines = (define.name for define in checker.defines.values() if define)
    shared = {name for name, (_, what) in world.declared.items() if what in ("a zone", "a var")}

    def uses(names: Iterable[Text]) -> dict[Text, set[str]]:
        return {n: world.mentioned if fold(n) in shared else world.members for n in names}

    effects = [name for board in parts.boards.values() for name in board.effects]
    effects += (n for k in parts.items.values() for n, type in k.attrs.items() if type == "effect")
    groups: dict[str, dict[Text, set[str]]] = {
        "param": dict.fromkeys(spec.params, world.mentioned),
        "zone": uses(parts.zones),
        "effect": dict.fromkeys(effects, world.members),
        "var": uses(parts.vars)
        | {name: world.members for holder in holders for name in holder.vars},
        "define": dict.fromkeys(defines, checker.expanded | world.mentioned),
    }
    for what, names in groups.items():
        for name, used in names.items():
            if fold(name) not in used and name.source.name == document.name:
                inherited = (other for other in names if other.source.name != document.name)
                found = name.warning(Code.UNUSED, f"the {what} `{name}` is never used")
                yield suggest(found, name, inherited, otherwise="use it, or remove it")


def never_reached(document: Document, reached: set[str]) -> Iterator[Diagnostic]:
    phases = document.spec.phases
    is_variant = any(text.source.name != document.name for text in (document.spec.ruleset, *phases))
    for name in (name for name in phases if name not in reached):
        found = name.warning(Code.UNREACHABLE, f"the phase `{name}` is never reached")
        others = (other for other in phases if other in reached and is_variant)
        advice = "see `until` and `next` in the phases before it"
        yield suggest(found, name, others, otherwise=advice)


def never_offered(rules: nodes.Rules, file: str) -> Iterator[Diagnostic]:
    """An action that only `can` asks about is a condition with a name, and so is in use."""
    used: set[int] = set()
    pending: list[nodes.Expr | nodes.Stmt | None] = [*rules.setup, *rules.endings.values()]
    pending += [*rules.ranks.values(), rules.wins, *rules.invariants.values(), *rules.position]
    pending += [rules.heuristic, *rules.metrics.values()]
    for phase in rules.phases:
        pending += [*nodes.statements_in(phase), phase.first, phase.until, phase.next]
    while pending:
        for node in nodes.walk(pending.pop()):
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
        if action.name.source.name != file:
            remedy += f" in {file}, with `{action.name}: null`"
        inherited = (
            a.name for a in rules.actions if a.name.source.name != file and a not in unused
        )
        message = f"the action `{action.name}` is never offered"
        warning = action.name.warning(Code.NEVER_OFFERED, message)
        yield suggest(warning, action.name, inherited, otherwise=remedy)
