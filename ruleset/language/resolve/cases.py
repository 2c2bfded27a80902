"""Queues the names in a spec's `tests` and `goals`."""

import re
from collections import ChainMap
from collections.abc import Callable, Iterator
from functools import partial

from ruleset.language.resolve.code import CodeWalker
from ruleset.language.resolve.components import option_of
from ruleset.language.resolve.namespaces import Found, Namespaces, found_in
from ruleset.language.resolve.resolver import Resolver
from ruleset.language.resolve.sections import (
    Parts,
    entries,
    fields,
    listed_codes,
    names_in,
    pairs,
    section,
    words,
)
from ruleset.language.resolve.shapes import UNKNOWN
from ruleset.language.resolve.symbols import Kind, Role, Symbol
from ruleset.spec.model import cases, goals
from ruleset.spec.model.params import ITEM_SETTING
from ruleset.spec.parse.yaml_tree import Mapping, Tree
from ruleset.spec.text.names import NAME
from ruleset.spec.text.source import Span, Text

# A name in a goal, with all the `.parts` and `[parts]` that follow it.
FIGURE = re.compile(rf"#.*|({NAME.pattern})(?:\s*\.\s*{NAME.pattern}|\s*\[[^][]*\])*(\s*\()?")


def read(resolver: Resolver, spec: Parts) -> None:
    _tests(resolver, spec.get("tests"))
    for _, goal in pairs(spec.get("goals")):
        resolver.for_each(words(section(goal, goals.Goal).get("expect")), _goal)


def _tests(resolver: Resolver, tests: Tree | None) -> None:
    names = resolver.names
    for _, test in pairs(tests):
        parts = section(test, cases.Test)
        for key, value in pairs(parts.get("params")):
            if ITEM_SETTING.fullmatch(key):
                resolver.later(partial(CodeWalker.path, words=key.span, due=UNKNOWN))
                continue
            param = names.globals.get(key.word)
            param = param if param and param.kind is Kind.PARAM else None
            resolver.refer(key, {key.word: param} if param else {}, Role.MENTION)
            if param and param in names.choices and isinstance(value, Text) and NAME.match(value):
                resolver.refer(value, partial(option_of, resolver, param), Role.MENTION)
        resolver.statements(parts.get("given"))
        phase = parts.get("phase")
        resolver.refer(phase, names.phases, Role.MENTION)
        _step(resolver, parts)
        for step in entries(parts.get("then")):
            _step(resolver, section(step, cases.Step))
        _tests(resolver, parts.get("tests"))


def _step(resolver: Resolver, parts: Parts) -> None:
    names, illegal = resolver.names, parts.get("illegal")
    dice = listed_codes(parts.get("dice"))
    resolver.for_each(dice, lambda walker, die: walker.constant(die.span, ChainMap()))
    resolver.expressions(listed_codes(parts.get("expect")))
    resolver.refer(parts.get("winners"), names.names, Role.MENTION)
    resolver.refer(parts.get("ended_by"), partial(_ending, names), Role.MENTION)
    moves = [*words(parts.get("play")), *words(parts.get("legal"))]
    moves += illegal if isinstance(illegal, Mapping) else words(illegal)
    resolver.for_each(moves, _move)
    if isinstance(illegal, Mapping):
        resolver.quoters.append(lambda _: _refusals(resolver, illegal))


def _ending(names: Namespaces, name: Span) -> Found:
    if name.word == "none":
        return found_in(name.word, names.endings, names.names)
    return found_in(name.word, names.endings, names.words)


def _move(walker: CodeWalker, move: Text) -> None:
    if not (written := fields(move)):
        return
    found = found_in(written[0].word, walker.names.actions, walker.names.words)
    walker.note(written[0], found, Role.MENTION)
    picks = (pick for action in found.symbols for pick in action.members.values())
    for word in written[1:]:
        pick = next(picks, None)
        walker.path(word, walker.flow.read(pick) if pick else UNKNOWN)


def _refusals(resolver: Resolver, illegal: Mapping) -> Iterator[tuple[Span, Span]]:
    """In `move: rule`, the rule is any part of the refusal, which may be a piece of code."""
    for move, rule in illegal.items():
        action = next((resolver.names.actions.get(word.word) for word in fields(move)), None)
        if action and isinstance(rule, Text):
            quoted = (code for code in resolver.quotable[action] if rule.word in code.word)
            yield from ((code, rule.span) for code in quoted)


def _goal(walker: CodeWalker, condition: Text) -> None:
    """The names of figures belong to the lab, so only the spec's own names are noted."""
    names = walker.names
    for figure in FIGURE.finditer(condition):
        if not figure[1] or figure[2]:
            continue
        head, *parts = names_in(Span(condition, *figure.span()))
        own = found_in(head.word, names.metrics, names.globals)
        if any(symbol.kind in (Kind.METRIC, Kind.PARAM) for symbol in own.symbols):
            walker.note(head, own)
            continue
        for part, look_up in zip(parts, _figure_parts(names, head.word), strict=False):
            if (found := look_up(part)).symbols:
                walker.note(part, found)


def _figure_parts(names: Namespaces, figure: str) -> list[Callable[[Span], Found]]:
    """Says how to look up each part of a figure such as `played.ACTION.CARD`."""

    def among(table: dict[str, Symbol]) -> Callable[[Span], Found]:
        return lambda name: found_in(name.word, table)

    def item(name: Span) -> Found:
        return names.item(name.whole)

    def cell(name: Span) -> Found:
        return names.any_cell(name.whole)

    parts: dict[str, list[Callable[[Span], Found]]] = {
        "metrics": [among(names.metrics)],
        "ended_by": [among(names.endings)],
        "action_use": [among(names.actions)],
        "action_count": [among(names.actions)],
        "tie_breaks": [among(names.player.members)],
        "started_with": [among(names.kinds), item],
        "played": [among(names.actions), item],
        "boards": [among(names.boards), among({}), cell],
    }
    return parts.get(figure, [])
