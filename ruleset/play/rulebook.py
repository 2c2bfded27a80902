"""The rules as a player reads them: the spec's `doc` lines, or its code where it has none."""

from collections.abc import Iterator
from typing import NamedTuple

from ruleset.show.look import Look
from ruleset.show.narration import capital
from ruleset.show.templates import blanks_of, fill
from ruleset.show.words import ENGLISH, Words
from ruleset.spec import model
from ruleset.spec.text.names import fold
from ruleset.spec.text.source import Text


class Paragraph(NamedTuple):
    """One phase, action, ending, param or card. With no `doc`, a rule has `code` for `prose`."""

    title: str
    prose: str
    points: list[str] = []
    code: str = ""


def rulebook(look: Look) -> list[tuple[str, list[Paragraph]]]:
    """Returns the rulebook's sections, each as a heading and its paragraphs."""
    words = look.words
    spec, say = words.game.compiled.document.spec, words.say
    sections = [
        (say("Phases"), [_phase(words, *pair) for pair in spec.phases.items()]),
        (say("Moves"), [_action(words, *pair) for pair in spec.actions.items()]),
        (say("The end"), [_end(words, spec.end or model.End.model_construct())]),
        (say("Settings"), list(_params(words, spec))),
        (say("Cards"), list(_cards(look))),
    ]
    return [(heading, entries) for heading, entries in sections if entries]


def _paragraph(
    words: Words, title: str, doc: Text | None, code: dict[str, Text | None]
) -> Paragraph:
    if doc:
        line = words.line(doc)
        has_params = not words.params.keys().isdisjoint(blanks_of(line))
        return Paragraph(title, fill(line, words.params) if has_params else line)
    parts = ((f"{key}:" if key else "", text.strip()) for key, text in code.items() if text)
    lines = (
        f"{key}\n  " + text.replace("\n", "\n  ")
        if key and "\n" in text
        else f"{key} {text}".strip()
        for key, text in parts
    )
    return Paragraph(title, "", [], "\n".join(lines))


def _phase(words: Words, name: Text, phase: model.Phase) -> Paragraph:
    keys = ("enter", "first", "turn", "turns", "until", "exit", "next")
    return _paragraph(
        words, capital(words.spoken(name)), phase.doc, {k: getattr(phase, k) for k in keys}
    )


def _action(words: Words, signature: Text, action: model.Action) -> Paragraph:
    name = signature.partition("(")[0].strip()
    picks = ("_".join(words.name(pick).upper().split()) for pick in action.pick)
    entry = _paragraph(words, " ".join([words.move(name), *picks]), action.doc, {"": action.do})
    points = [words.line(rule) for rule in (*action.when, *action.ensure)]
    if words.language == ENGLISH or not action.doc:
        prices = (p.source.text[p.start : p.end] for p in action.pay.values())
        points += (f"pay {purse}: {price}" for purse, price in zip(action.pay, prices, strict=True))
    return entry._replace(points=points)


def _end(words: Words, end: model.End) -> Paragraph:
    code: dict[str, Text | None] = {str(name): test for name, test in end.when.items()}
    ranks: list[str] = [*(end.rank or {}).values()] or ([] if end.wins else ["me.score"])
    code |= {"wins": end.wins, "rank": Text(", ".join(ranks))}
    return _paragraph(words, "", end.doc, code)


def _params(words: Words, spec: model.Spec) -> Iterator[Paragraph]:
    for name, param in spec.params.items():
        title = f"{words.spoken(name)}: {words.params[fold(name)]}"
        yield Paragraph(title, words.line(param.doc or ""))


def _cards(look: Look) -> Iterator[Paragraph]:
    """Yields each different item of the kinds that have names or texts, and never its code."""
    words = look.words
    for stylist in look.items.values():
        if stylist.printer and stylist.printer.is_printed:
            items = {words.program.items[item].id: item for item in stylist.printer.kind.items}
            for item in items.values():
                face = stylist.as_printed(item)
                points = [*filter(None, [words.listing(face.values)]), *face.remarks]
                yield Paragraph(words.spoken_value("item", item), face.text, points)
