"""Queues the names in a spec's `look` and in its translations."""

from collections import ChainMap
from collections.abc import Iterator
from functools import partial

from ruleset.language.resolve.built_ins import PARTS
from ruleset.language.resolve.code import CodeWalker, Scope
from ruleset.language.resolve.namespaces import Found, Namespaces, found_in
from ruleset.language.resolve.resolver import Resolver
from ruleset.language.resolve.sections import (
    Parts,
    codes,
    fields,
    listed_codes,
    names_in,
    pairs,
    section,
    words,
)
from ruleset.language.resolve.shapes import Shape
from ruleset.language.resolve.symbols import Kind, Role, Symbol
from ruleset.language.syntax.parser import BLANKS
from ruleset.spec.model import look, translations
from ruleset.spec.parse.yaml_tree import Tree
from ruleset.spec.text.names import NAME
from ruleset.spec.text.source import Span, Text

HIDEABLE = (Kind.ZONE, Kind.VAR, Kind.ATTR, Kind.STAT, Kind.EFFECT, Kind.FORMULA)
# These have a section of their own in a translation, or are never shown to players.
UNTRANSLATED = (Kind.ACTION, Kind.DEFINE, Kind.ENUM, Kind.METRIC, Kind.ARGUMENT, Kind.LOCAL)


def read(resolver: Resolver, spec: Parts) -> None:
    _look(resolver, section(spec.get("look"), look.Look))
    for _, language in pairs(spec.get("text")):
        _translation(resolver, section(language, translations.Translation))


def _look(resolver: Resolver, parts: Parts) -> None:
    names = resolver.names
    resolver.refer(parts.get("hide"), partial(_hidden, names), Role.MENTION)
    resolver.refer(parts.get("stack"), names.zones, Role.MENTION)
    resolver.refer(parts.get("tricks"), names.zones, Role.MENTION)
    resolver.refer(parts.get("dice"), partial(_hidden, names), Role.MENTION)
    resolver.expressions(listed_codes(parts.get("badges")))
    resolver.for_each(words(parts.get("layout")), _layout)
    _style(resolver, None, section(parts.get("table"), look.Style), ChainMap())
    for key, table, model in (
        ("items", names.kinds, look.ItemStyle),
        ("boards", names.boards, look.BoardStyle),
    ):
        for name, style in pairs(parts.get(key)):
            resolver.refer(name, table, Role.MENTION)
            subject = table.get(name.word)
            own = section(style, model)
            _style(resolver, subject, own, resolver.scope_with_it(subject))
            for terrain, _ in pairs(own.get("terrains")):
                resolver.refer(terrain, names.globals, Role.MENTION)
            for word in (word for word in PARTS if word in own):
                relation = subject and names.related.get((Shape(subject, 1), word))
                part = relation.gives.of if relation else None
                scope = resolver.scope_with_it(part)
                _style(resolver, part, section(own[word], look.Style), scope)


def _layout(walker: CodeWalker, layout: Text) -> None:
    for word in fields(layout):
        name = names_in(word)[-1:]
        if name and name[0].word in walker.names.zones:
            walker.note(name[0], found_in(name[0].word, walker.names.zones), Role.MENTION)


def _hidden(names: Namespaces, name: Span) -> Found:
    """A name under `hide` stands for every zone, var and attr that has it."""
    own = [symbol for symbol in names.declared.get(name.word, ()) if symbol.kind in HIDEABLE]
    return Found(tuple(own or names.members.get(name.word, ())))


def _style(resolver: Resolver, subject: Symbol | None, parts: Parts, scope: Scope) -> None:
    names = resolver.names
    _captions(resolver, parts, scope)
    for name, written in pairs(parts.get("cases")):
        case = section(written, look.Variation)
        if "when" in case and NAME.fullmatch(name):
            names.declare({}, name.span, Kind.CASE, subject)
        elif NAME.fullmatch(name):
            resolver.refer(name, partial(_implied, names, subject))
        resolver.expressions(codes(case.get("when")), scope=scope)
        _captions(resolver, case, scope)
    for drawing in words(parts.get("map")):
        if subject:
            resolver.later(partial(_map, subject, drawing))


def _captions(resolver: Resolver, parts: Parts, scope: Scope) -> None:
    for key in ("symbol", "label", "note"):
        resolver.sentences(parts.get(key), None, scope)


def _implied(names: Namespaces, subject: Symbol | None, name: Span) -> Found:
    """A case with no `when` is named for a cell, an attr or var, a value, an id or a player."""
    if subject and (cell := names.cell(subject, name.whole)).symbols:
        return cell
    if subject and name.word in subject.members:
        return found_in(name.word, subject.members)
    return names.value(name.whole)


def _map(board: Symbol, drawing: Text, walker: CodeWalker) -> None:
    for word in (word for word in fields(drawing) if word.whole != "."):
        walker.note(word, walker.names.cell(board, word.whole), Role.MENTION)


def _translation(resolver: Resolver, parts: Parts) -> None:
    names = resolver.names
    for name, translated in pairs(parts.get("names")):
        if "{" in name:
            resolver.later(partial(_template, name, translated))
        elif NAME.fullmatch(name):
            resolver.refer(name, partial(named, names), Role.MENTION)
        elif len(pair := fields(name)) == 2:
            resolver.later(partial(_attr_and_value, pair[0]))
    for name, _ in pairs(parts.get("actions")):
        resolver.refer(name, lambda n: found_in(n.word, names.actions, names.words), Role.MENTION)
    resolver.quoters.append(partial(_lines, parts.get("lines")))


def named(names: Namespaces, name: Span) -> Found:
    """One entry translates or explains everything that has its name."""
    own = [s for s in names.declared.get(name.word, ()) if s.kind not in UNTRANSLATED]
    if own:
        return Found(tuple(own))
    other = names.value(name.whole)
    if other.symbols:
        return other
    return Found(
        tuple(names.members.get(name.word, ())) or found_in(name.word, names.words).symbols
    )


def _attr_and_value(attr: Span, walker: CodeWalker) -> None:
    if found := tuple(walker.names.members.get(attr.word, ())):
        walker.note(attr, Found(found), Role.MENTION)


def _template(pattern: Text, translated: Tree, walker: CodeWalker) -> None:
    """The blanks in `city{number}` and in its translation are attrs of the items that it names."""
    names = walker.names
    templates = [s for s in names.declared.get(pattern.word, ()) if s.kind is Kind.TEMPLATE]
    if templates:
        walker.note(pattern.span, Found(tuple(templates)), Role.MENTION)
    kinds = [template.owner for template in templates if template.owner] or names.kinds.values()
    for blank in (
        blank for text in (pattern, *words(translated)) for blank in blanks_in(text.span)
    ):
        attrs = tuple(kind.members[blank.word] for kind in kinds if blank.word in kind.members)
        for name in names_in(blank)[:1]:
            walker.note(name, Found(attrs), Role.MENTION)


def _lines(lines: Tree | None, originals: dict[str, list[Span]]) -> Iterator[tuple[Span, Span]]:
    """A key quotes a sentence or a condition, and its translation quotes the sentence's blanks."""
    for key, translated in pairs(lines):
        for original in originals.get(key.word, ()):
            yield original, key.span
            blanks = {blank.word: blank for blank in blanks_in(original)}
            for blank in (blank for text in words(translated) for blank in blanks_in(text.span)):
                if blank.word in blanks:
                    yield blanks[blank.word], blank


def blanks_in(line: Span) -> list[Span]:
    found = BLANKS.finditer(*line)
    return [Span(line.text, *blank.span(1)) for blank in found if blank[1] is not None]
