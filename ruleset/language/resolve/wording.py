"""Queues the names in a spec's `words`, and in the blanks of its `doc` lines."""

from collections import ChainMap
from collections.abc import Iterator
from functools import partial

from ruleset.language.resolve.code import CodeWalker, Scope
from ruleset.language.resolve.namespaces import Found, built_in, found_in
from ruleset.language.resolve.presentation import blanks_in, named
from ruleset.language.resolve.resolver import Resolver, params_of
from ruleset.language.resolve.sections import Parts, listed_codes, names_in, pairs, section, words
from ruleset.language.resolve.symbols import Role, Symbol
from ruleset.spec.model import look
from ruleset.spec.model import words as model
from ruleset.spec.parse.yaml_tree import Mapping, Tree
from ruleset.spec.text.names import NAME
from ruleset.spec.text.source import Span, Text


def read(resolver: Resolver, spec: Parts) -> None:
    names, parts = resolver.names, section(spec.get("words"), model.PlayerWords)
    lines = [*_docs(spec), *(parts.get(key) for key in ("goal", "setup", "scoring"))]
    lines += (line for key in ("about", "rules", "endings") for _, line in pairs(parts.get(key)))
    resolver.for_each([text for line in lines for text in words(line)], _prose)
    for name, _ in pairs(parts.get("about")):
        if NAME.fullmatch(name):
            resolver.refer(name, partial(named, names), Role.MENTION)
    for name, _ in pairs(parts.get("endings")):
        resolver.refer(name, lambda n: found_in(n.word, names.endings, names.words), Role.MENTION)
    resolver.quoters.append(partial(_quoted_rules, parts.get("rules")))
    for name, written in pairs(parts.get("moves")):
        _move(resolver, name, section(written, model.MoveWords))
    for code, written in pairs(parts.get("decisions")):
        resolver.later(partial(_decision, code))
        for line in section(written, model.DecisionWords).values():
            resolver.sentences(line, None, _with_passes(resolver))
    for name, cells in pairs(section(spec.get("look"), look.Look).get("clicks")):
        resolver.refer(name, names.actions, Role.MENTION)
        resolver.expressions(
            listed_codes(cells), scope=_scope_of(resolver, names.actions.get(name.word))
        )


def _docs(spec: Parts) -> Iterator[Tree | None]:
    sections = [spec.get("end")]
    for key in ("params", "phases", "actions", "events"):
        sections += (value for _, value in pairs(spec.get(key)))
    yield spec.get("doc")
    yield from (one.get(Text("doc")) for one in sections if isinstance(one, Mapping))


def _prose(walker: CodeWalker, line: Text) -> None:
    """A blank that names nothing is only text, so only the names that are found are noted."""
    walker.sentences.append(line.span)
    for name in (name for blank in blanks_in(line.span) for name in names_in(blank)):
        found = walker.names.value(name.whole)
        symbols = found.symbols or tuple(walker.names.members.get(name.word, ()))
        if symbols:
            walker.note(name, Found(symbols))


def _with_passes(resolver: Resolver) -> Scope:
    return ChainMap({} if "left" in resolver.names.globals else built_in("left"))


def _scope_of(resolver: Resolver, action: Symbol | None) -> Scope:
    return _with_passes(resolver).new_child(
        {**params_of(action), **action.members} if action else {}
    )


def _move(resolver: Resolver, name: Text, parts: Parts) -> None:
    action = resolver.names.actions.get(name.word)
    resolver.refer(name, resolver.names.actions, Role.MENTION)
    lines = [parts.get(key) for key in ("label", "done", "tell")]
    for pick, line in pairs(parts.get("ask")):
        resolver.refer(pick, action.members if action else {}, Role.MENTION)
        lines.append(line)
    for text in lines:
        resolver.sentences(text, None, _scope_of(resolver, action))


def _decision(code: Text, walker: CodeWalker) -> None:
    """The key is the start of a decision, in which the names before any `by` are actions."""
    for name in names_in(code.span):
        if name.word == "by":
            break
        if name.word in walker.names.actions:
            walker.note(name, found_in(name.word, walker.names.actions), Role.MENTION)


def _quoted_rules(
    rules: Tree | None, originals: dict[str, list[Span]]
) -> Iterator[tuple[Span, Span]]:
    for key, _ in pairs(rules):
        yield from ((original, key.span) for original in originals.get(key.word, ()))
