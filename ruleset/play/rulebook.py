"""The rules as a player reads them, made from a spec's words. It never has code."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from ruleset.language.rules import LAST_PHASE
from ruleset.language.typed.world import Kind
from ruleset.show.look import Look
from ruleset.show.prompts import ActionPrompts
from ruleset.show.result import rank_name
from ruleset.show.templates import capital, plainly, with_full_stop
from ruleset.show.words import Words
from ruleset.spec import model
from ruleset.spec.text.names import fold
from ruleset.spec.text.source import Text

Topic = Literal[
    "goal",
    "components",
    "setup",
    "turn",
    "moves",
    "always",
    "end",
    "key",
    "terms",
    "settings",
    "cards",
]


class Paragraph(NamedTuple):
    """One phase, action, ending, param, term or card.

    `code` is the spec's own text for it, which only a sandbox table shows. `term` is the key of
    `words.about` that it explains.
    """

    title: str
    prose: str
    points: list[str] = []
    code: str = ""
    term: str = ""


class Section(NamedTuple):
    topic: Topic
    heading: str
    entries: list[Paragraph]


def rulebook(look: Look, with_counts: bool = False) -> list[Section]:
    """Returns the sections that have something to say, in the order in which they are read.

    `with_counts` lists all that is in the box, which a player at a screen need not know.
    """
    words = look.words
    spec, say, own = words.game.compiled.document.spec, words.say, words.glossary.written
    terms = terms_by_topic(look)
    sections: list[tuple[Topic, str, Iterable[Paragraph]]] = [
        ("goal", say("The goal"), [Paragraph("", words.prose(own.goal))]),
        (
            "components",
            say("What is in the game"),
            [*_kinds(look, with_counts), *terms["components"]],
        ),
        (
            "setup",
            say("Setup"),
            [Paragraph("", words.prose(own.setup), [], _code({"": spec.setup}))],
        ),
        ("turn", say("How a turn goes"), (_phase(words, *pair) for pair in spec.phases.items())),
        ("moves", say("Moves"), map(_action, look.prompts.actions.values())),
        ("always", say("Rules that always hold"), _standing_rules(words, spec)),
        ("end", say("Scoring and the end"), _end(look, spec.end or model.End.model_construct())),
        ("key", say("Key to the board"), terms["key"]),
        ("terms", say("Terms"), terms["terms"]),
        ("settings", say("Settings"), _params(words, spec)),
        ("cards", say("Cards and pieces"), _cards(look)),
    ]
    found = (Section(topic, heading, [*filter(any, own)]) for topic, heading, own in sections)
    return [section for section in found if section.entries]


def without_code(sections: list[Section]) -> list[Section]:
    """Returns the rulebook for players, who are shown no code."""
    plain = (s._replace(entries=[one._replace(code="") for one in s.entries]) for s in sections)
    kept = (s._replace(entries=[*filter(any, s.entries)]) for s in plain)
    return [section for section in kept if section.entries]


def _code(parts: dict[str, Text | None]) -> str:
    pairs = ((f"{key}:" if key else "", text.strip()) for key, text in parts.items() if text)
    return "\n".join(
        f"{key}\n  " + text.replace("\n", "\n  ")
        if key and "\n" in text
        else f"{key} {text}".strip()
        for key, text in pairs
    )


def copies_in(look: Look, kind: Kind) -> Counter[int]:
    """Counts a kind's items by their first copy. Spares that only `create` brings in count too."""
    first: dict[int, int] = {}
    return Counter(first.setdefault(look.world.items[item].id, item) for item in kind.items)


def _kinds(look: Look, with_counts: bool) -> Iterator[Paragraph]:
    words = look.words
    for kind in look.world.kinds.values():
        count = f" ×{words.number(len(kind.items))}" if with_counts else ""
        if (about := words.about(kind.name)) or with_counts:
            yield Paragraph(capital(words.spoken(kind.name)) + count, about, term=fold(kind.name))


def terms_by_topic(look: Look) -> dict[Topic, list[Paragraph]]:
    """Sorts the words `about` names into those of the table, of the boards and of the items."""
    words, world = look.words, look.world
    boards = {fold(name) for board in world.boards.values() for name in (board.name, *board.names)}
    for name, stylist in look.boards.items():
        boards |= {
            *world.boards[fold(name)].fields,
            *(plainly(one.name or "") for one in stylist.layers),
        }
    table = {*world.piles, *(fold(v.name) for v in world.vars if v.scope in ("game", "player"))}
    items = {fold(item.id) for item in words.program.items} | world.kinds.keys()
    found: dict[Topic, list[Paragraph]] = {"components": [], "key": [], "terms": []}
    for name in words.glossary.written.about:
        key = plainly(name)
        if key not in items:
            topic: Topic = "components" if key in table else "key" if key in boards else "terms"
            found[topic].append(Paragraph(capital(words.spoken(name)), words.about(name), term=key))
    return found


def _phase(words: Words, name: Text, phase: model.Phase) -> Paragraph:
    keys = ("enter", "first", "turn", "turns", "until", "exit", "next")
    code = _code({key: getattr(phase, key) for key in keys})
    return Paragraph(capital(words.spoken(name)), words.prose(phase.doc), [], code)


def _action(prompts: ActionPrompts) -> Paragraph:
    words, written = prompts.words, prompts.written
    points = [words.rule(code) for code in written.pick.values()]
    points += [*(sentence for _, sentence in prompts.conditions()), *prompts.prices.in_general()]
    code = [_code({f"pick {name}": source}) for name, source in written.pick.items()]
    code += (_code({"when": test}) for test in written.when.values())
    code += (f"pay {p.purse.span.words}: {p.amount.span.words}" for p in prompts.action.prices)
    code += [_code({"do": written.do}), *(_code({"ensure": t}) for t in written.ensure.values())]
    title = words.label(prompts.action.name)
    return Paragraph(
        title, prompts.doc, [*dict.fromkeys(filter(None, points))], "\n".join(filter(None, code))
    )


def _standing_rules(words: Words, spec: model.Spec) -> Iterator[Paragraph]:
    labels = [with_full_stop(words.prose(label)) for label in spec.abilities if label]
    yield Paragraph("", "", labels, "\n".join(code.strip() for code in spec.abilities.values()))
    for signature, event in spec.events.items():
        if event.doc:
            title = capital(words.spoken(signature.partition("(")[0].strip()))
            code = _code({"when": event.when, "do": event.do})
            yield Paragraph(title, words.prose(event.doc), [], code)


def _end(look: Look, end: model.End) -> Iterator[Paragraph]:
    words = look.words
    yield Paragraph("", words.prose(words.glossary.written.scoring))
    ranks = [rank_name(words, key) for key in words.program.ranks]
    points = []
    if not end.doc:
        told = (words.glossary.endings.get(fold(name)) for name in (*end.when, LAST_PHASE))
        points = [with_full_stop(words.prose(line)) for line in told if line]
        points += (
            [words.say("The best {rank} wins.", rank=ranks[0])]
            if ranks and ranks[0] and look.shows_scores
            else []
        )
    if ranks[1:] and all(ranks):
        points.append(words.say("A tie goes by: {ranks}.", ranks=words.listing(ranks[1:])))
    code: dict[str, Text | None] = {str(name): test for name, test in end.when.items()}
    code |= {"wins": end.wins, "rank": Text(", ".join((end.rank or {}).values()))}
    yield Paragraph("", words.prose(end.doc), points, _code(code))


def _params(words: Words, spec: model.Spec) -> Iterator[Paragraph]:
    for name, param in spec.params.items():
        title = f"{capital(words.spoken(name))}: {words.params[fold(name)]}"
        yield Paragraph(title, with_full_stop(words.prose(param.doc)))


def _cards(look: Look) -> Iterator[Paragraph]:
    """Yields each item that has a text or values, and lists the others of each kind by name."""
    words = look.words
    for kind in look.world.kinds.values():
        stylist, names = look.items[kind.name], []
        copies, is_card = copies_in(look, kind), look.shapes[kind.name] == "card"
        for item, count in copies.items():
            face, name = stylist.as_printed(item), words.spoken_value("item", item)
            if stylist.is_full or face.values:
                points = [*filter(None, [words.listing(face.values)]), *face.remarks]
                points += (
                    [words.say("{count} copies", count=count)] if count > 1 and is_card else []
                )
                yield Paragraph(name, face.text, points)
            elif len(copies) > 1:
                names.append(f"{name} ×{words.number(count)}" if count > 1 else name)
        if names:
            yield Paragraph(capital(words.spoken(kind.name)), words.listing(names))
