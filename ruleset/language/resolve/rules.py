"""Declares the defines, phases, actions, endings and metrics, and queues the code of the rules."""

from collections import ChainMap
from functools import partial

from ruleset.language.resolve.code import CodeWalker, Scope
from ruleset.language.resolve.namespaces import found_in
from ruleset.language.resolve.resolver import Resolver, params_of
from ruleset.language.resolve.sections import (
    Parts,
    codes,
    listed_codes,
    names_in,
    pairs,
    section,
    words,
)
from ruleset.language.resolve.shapes import one
from ruleset.language.resolve.symbols import Kind, Role, Symbol
from ruleset.language.syntax.preferences import ANY, split_preference
from ruleset.spec import model
from ruleset.spec.parse.yaml_tree import Mapping
from ruleset.spec.text.source import Text


def read(resolver: Resolver, spec: Parts) -> None:
    names = resolver.names
    for key, code in pairs(spec.get("define")):
        if define := _callable(resolver, names.globals, key, Kind.DEFINE):
            resolver.body(code, define, ChainMap())
    resolver.statements(spec.get("setup"))
    for name, phase in pairs(spec.get("phases")):
        symbol = names.declare(names.phases, name.span, Kind.PHASE)
        _phase(resolver, symbol, section(phase, model.Phase))
    for key, written in pairs(spec.get("actions")):
        if action := _callable(resolver, names.actions, key, Kind.ACTION):
            _action(resolver, action, section(written, model.Action))
    _end(resolver, section(spec.get("end"), model.End))
    for name, code in pairs(spec.get("metrics")):
        resolver.expressions(codes(code), names.declare(names.metrics, name.span, Kind.METRIC))
    resolver.expressions([*codes(spec.get("heuristic")), *codes(spec.get("match_ups"))])
    for _, strategy in pairs(spec.get("strategies")):
        parts = section(strategy, model.Strategy)
        resolver.expressions(codes(parts.get("heuristic")))
        resolver.for_each(words(parts.get("prefer")), _preference)
    for part in ("require", "position", "invariants"):
        resolver.expressions(listed_codes(spec.get(part)))


def _callable(resolver: Resolver, table: dict[str, Symbol], key: Text, kind: Kind) -> Symbol | None:
    """Declares `name` or `name(a, b)`."""
    if not (signature := names_in(key.span)):
        return None
    symbol = resolver.names.declare(table, signature[0], kind)
    resolver.declare_params(symbol, signature[1:])
    return symbol


def _phase(resolver: Resolver, phase: Symbol, parts: Parts) -> None:
    for key in ("enter", "turn", "exit"):
        resolver.statements(parts.get(key), phase)
    resolver.expressions([*codes(parts.get("first")), *codes(parts.get("until"))], phase)
    resolver.expressions(codes(parts.get("next")), phase, due=one([resolver.names.any_phase]))


def _action(resolver: Resolver, action: Symbol, parts: Parts) -> None:
    scope: Scope = ChainMap(params_of(action))
    quotable = []
    for name, source in pairs(parts.get("pick")):
        pick, texts = resolver.names.declare_member(action, name.span, Kind.PICK), codes(source)
        resolver.later(partial(_pick, pick, texts, scope), action)
        scope = ChainMap({**scope, name.word: pick})
        quotable += texts
    conditions = [*listed_codes(parts.get("when")), *listed_codes(parts.get("ensure"))]
    for purse, price in pairs(parts.get("pay")):
        conditions += [purse, *price] if isinstance(price, Mapping) else [purse]
        conditions += listed_codes(price) if isinstance(price, Mapping) else codes(price)
    resolver.expressions(conditions, action, scope)
    resolver.quotable[action] += [text.span for text in (*quotable, *conditions)]
    resolver.sentences(parts.get("say"), action, scope)
    resolver.statements(parts.get("do"), action, scope)


def _pick(pick: Symbol, sources: list[Text], scope: Scope, walker: CodeWalker) -> None:
    for source in sources:
        walker.flow.add(pick, walker.entries(walker.expression(source.span, scope)))


def _preference(walker: CodeWalker, line: Text) -> None:
    written, test, order = split_preference(line)
    if not written:
        return
    found = found_in(written[0].word, walker.names.actions, walker.names.words)
    walker.note(written[0], found, Role.MENTION)
    picks = {word: pick for action in found.symbols for word, pick in action.members.items()}
    for value, pick in zip(written[1:], picks.values(), strict=False):
        if value.word != ANY:
            walker.expression(value, ChainMap(), walker.flow.read(pick))
    for code in filter(None, (test, order)):
        walker.expression(code, ChainMap(picks))


def _end(resolver: Resolver, parts: Parts) -> None:
    names = resolver.names
    for name, code in pairs(parts.get("when")):
        resolver.expressions(codes(code), names.declare(names.endings, name.span, Kind.ENDING))
    payoff = section(parts.get("payoff"), model.Payoff)
    values = (parts.get("wins"), *payoff.values())
    resolver.expressions([code for value in values for code in codes(value)])
    ranks = listed_codes(parts.get("rank"))
    resolver.expressions(ranks)
    resolver.quotable[names.player] += [code.span for code in ranks]
