"""Checks a spec's `words`, `look` and `text`, and notes what a translation lacks."""

import re
from collections.abc import Iterable, Iterator, Mapping

from interpreter.ir.topology import DIRECTIONS
from ruleset.api import Game
from ruleset.diagnostics import Diagnostic, SpecError, suggest
from ruleset.diagnostics.codes import Code
from ruleset.engine.probe import Probe
from ruleset.language.declare import links
from ruleset.language.syntax.parser import BLANKS
from ruleset.language.typed import nodes
from ruleset.language.typed.cards import printed_cards
from ruleset.show.look import Look
from ruleset.show.templates import plainly
from ruleset.show.words import DOTTED, ENGLISH, Words, all_phrases
from ruleset.spec import model
from ruleset.spec.model import look
from ruleset.spec.model.cases import examples_in
from ruleset.spec.model.translations import Translation, written_translations
from ruleset.spec.model.words import sentences_in
from ruleset.spec.parse.error_collector import ErrorCollector
from ruleset.spec.text.names import fold
from ruleset.spec.text.source import Span, Text
from ruleset.validate.static.wording import wording_notes

Needs = dict[str, Span]  # each text that players see, and where it is first written


def check_presentation(game: Probe, each_gap: bool = False) -> list[Diagnostic]:
    """Returns the errors in them, or else notes. `wording_notes` explains `each_gap`."""
    document, collector = game.document, ErrorCollector()
    written = written_translations(document.spec, collector)
    languages = {language: Words(Game.of(game), str(language), collector) for language in written}
    try:
        shown = Look(Words(Game.of(game), collector=collector))
    except SpecError as error:
        return [*collector.errors, *error.diagnostics]
    if collector.errors:
        return collector.errors
    # A variant gets notes only for the languages that its own file has.
    own = [language for language in written if language.source.name in document.own_files]
    notes = [n for one in own for n in _notes(game, shown.written, languages[one], written[one])]
    return [*notes, *wording_notes(shown, each_gap)]


def _notes(game: Probe, styles: look.Look, words: Words, own: Translation) -> Iterator[Diagnostic]:
    document = game.document
    sections = {
        "names": (_first(_names(game, styles)), words.names, own.names),
        "actions": (
            _first((a.name, a.name.span) for a in game.rules.actions),
            words.actions,
            own.actions,
        ),
        "lines": (_first(_lines(game, styles, words)), words.lines, own.lines),
    }
    for section, (needs, known, written) in sections.items():
        spare = [key for key in written if not _is_used(key, needs, words, section)]
        noted = set()
        for text, span in needs.items():
            if text not in known and _is_foreign(text, words.language) and span not in noted:
                noted.add(span)
                message = f"`{text[:100]}` is not in `text.{words.language}.{section}`"
                yield span.diagnostic(Code.TRANSLATION, message)._replace(severity="note")
        for key in (key for key in spare if key.source.name in document.own_files):
            message = f"this translates none of the game's {section}"
            found = key.diagnostic(Code.TRANSLATION, message)._replace(severity="note")
            yield suggest(found, key, (text for text in needs if text not in known))
    enums = document.spec.components.enums.values() if document.spec.components else ()
    yield from _alike(own.actions, [action.name for action in game.rules.actions])
    for values in enums:
        yield from _alike(own.names, values)


def _alike(written: Mapping[Text, Text], names: Iterable[str]) -> Iterator[Diagnostic]:
    """Notes choices that have the same translation, which a player could not tell apart."""
    among, first = set(map(fold, names)), dict[str, Text]()
    for name, words in written.items():
        if fold(name) in among and (other := first.setdefault(fold(words), name)) != name:
            message = f"`{name}` and `{other}` have the same translation"
            yield words.diagnostic(Code.TRANSLATION, message)._replace(severity="note")


def _is_used(key: Text, needs: Needs, words: Words, section: str) -> bool:
    """Whether the game has the text that a key translates. `lines` may also have engine phrases."""
    if section == "names":
        is_value = fold(key).partition(" ")[0] in needs  # as in `rank 11`
        return fold(key) in (*needs, *DIRECTIONS) or is_value or any(words.items_like(key))
    return plainly(key) in needs or section == "lines" and key in all_phrases()


def _is_foreign(text: str, language: str) -> bool:
    """Whether the text needs translating. Text in the language's own script does not."""
    letters = [char for char in BLANKS.sub("", text) if char.isalpha()]
    latin = [char.isascii() for char in letters]
    return {ENGLISH: not all(latin), "fa": any(latin)}.get(language, bool(letters))


def _first(texts: Iterable[tuple[str, Span]]) -> Needs:
    needs: Needs = {}
    for text, span in texts:
        needs.setdefault(plainly(text), span)
    return needs


def _paints(styles: look.Look) -> Iterator[tuple[Text | None, look.Paint]]:
    boards = (one for board in styles.boards.values() for one in (board, *board.parts.values()))
    for style in filter(None, (styles.table, *styles.items.values(), *boards)):
        yield None, style
        yield from style.cases.items()


def _names(game: Probe, styles: look.Look) -> Iterator[tuple[str, Span]]:
    """Yields each name that players can see, with where it is written."""
    spec, world = game.document.spec, game.rules.world
    parts = spec.components or model.Components.model_construct()
    names = [*spec.params, *(o for param in spec.params.values() for o in param.options)]
    names += [*(value for values in parts.enums.values() for value in values), *parts.items]
    names += [*parts.zones, *parts.boards, *parts.vars, *spec.phases, *game.rules.endings]
    for kind in parts.items.values():
        names += [*kind.attrs, *kind.vars, *kind.stats]
    for board in parts.boards.values():
        names += [*(board.graph or ()), *board.attrs, *board.vars, *board.effects, *board.stats]
        names += (name for part in board.parts.values() for name in (*part.attrs, *part.vars))
        names += () if board.graph else links.places_in(links.listed(board))
    names += parts.stats
    names += (pick for action in spec.actions.values() for pick in action.pick)
    names += (name for name, _ in _paints(styles) if name and not re.fullmatch(r"P\d+", name))
    yield from ((name, name.span) for name in names)
    for name, kind in parts.items.items():
        ids = {world.symbols[world.items[n].id]: None for n in world.kinds[fold(name)].items}
        entries = [(_pattern(entry.id), entry.id) for entry in kind.list or ()]
        for id in ids:
            yield id, next((at for pattern, at in entries if pattern.fullmatch(id)), name).span
        outlines = world.kinds[fold(name)].outlines
        yield from ((world.symbols[n], name.span) for n in (outlines.terrains if outlines else ()))


def _pattern(id: str) -> re.Pattern[str]:
    return re.compile(r"[^_]+".join(map(re.escape, re.split(r"\{[^{}]*\}", id)[:5])))


def _lines(game: Probe, styles: look.Look, words: Words) -> Iterator[tuple[str, Span]]:
    """Yields each sentence that players can see, with where it is written."""
    spec, rules = game.document.spec, game.rules
    parts = spec, *spec.params.values(), *spec.phases.values(), *spec.actions.values(), spec.end
    lines = [spec.name, *(part.doc for part in parts if part)]
    lines += (line for _, paint in _paints(styles) for line in (paint.label, paint.note))
    lines += (text for card in printed_cards(rules.world).values() for text in card.texts.values())
    lines += [*sentences_in(words.glossary.written), *styles.badges, *spec.abilities]
    lines += (event.doc for event in spec.events.values())
    lines += (case.name for case in examples_in(spec))
    # A rule needs one translation, which may be of its code or of its sentence.
    sentences = {k: v for k, v in words.glossary.rules.items() if k not in words.lines}
    lines += sentences.values()
    for written in spec.actions.values():
        lines += (key for key in (*written.when, *written.ensure) if plainly(key) not in sentences)
    labels = (spec.end.rank or ()) if spec.end else ()
    lines += (
        label for label in labels if label.removeprefix("me.") != "score" and "." not in label
    )
    yield from ((line, line.span) for line in lines if line)
    said = [action.say for action in rules.actions]
    for node in (*nodes.walk(*nodes.statements_of(rules)), *said):
        if isinstance(node, nodes.Say):
            yield node.span.whole, node.span
    for action in rules.actions:
        for _, source in action.picks:
            if not (DOTTED.fullmatch(source.span.whole) or plainly(source.span.whole) in sentences):
                yield source.span.whole, source.span
