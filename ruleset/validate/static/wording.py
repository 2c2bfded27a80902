"""Notes what players would meet that has no words, and words that explain nothing in the game."""

from collections.abc import Iterable, Iterator

from ruleset.diagnostics import Diagnostic, counted, listing, suggest
from ruleset.diagnostics.codes import Code
from ruleset.language.rules import LAST_PHASE
from ruleset.language.typed import nodes
from ruleset.language.typed.cards import id_field
from ruleset.show.look import Look
from ruleset.show.result import rank_name
from ruleset.show.templates import blanks_of, plainly
from ruleset.show.words import Words
from ruleset.spec.text.names import fold
from ruleset.spec.text.source import Placed, Span, Text

Gap = tuple[Span | Placed, str, str]  # where it is, what lacks words, and how to give it some
MOST_NAMED = 6


def wording_notes(look: Look, each: bool) -> list[Diagnostic]:
    """With `each`, every gap gets a note. Otherwise one note sums them up, as a draft has many."""
    document = look.words.game.compiled.document
    gaps = [gap for gap in _gaps(look) if gap[0].diagnostic("", "").file in document.own_files]
    found = [
        at.diagnostic(Code.WORDS, f"{what} has no words for players; {how}")
        for at, what, how in gaps
    ]
    if len(gaps) > 1 and not each:
        names = [what for _, what, _ in gaps]
        shown = ", ".join([*names[:MOST_NAMED], *["…"] * (len(names) > MOST_NAMED)])
        message = f"players would meet {counted(len(gaps), 'thing')} with no words: {shown}"
        found = [
            gaps[0][0].diagnostic(Code.WORDS, f"{message}; `validate --words` says how to add each")
        ]
    found += (one for one in _unused(look) if one.file in document.own_files)
    return [one._replace(severity="note") for one in found]


def _gaps(look: Look) -> Iterator[Gap]:
    words = look.words
    spec, rules, own = words.game.compiled.document.spec, words.game.compiled.rules, words.glossary
    for prompts in look.prompts.actions.values():
        name, written = prompts.action.name, prompts.written
        if not written.doc:
            yield name.span, f"the action `{name}`", "give it a `doc`"
        if not prompts.wording.tell and (written.secret or written.pick and not written.say):
            how = "give it" if written.secret else "give it a `say`, or"
            at = next(iter(written.pick), written.say or name)  # One place can have only one note.
            yield at, f"the log's line for `{name}`", f"{how} `words.moves.{name}.tell`"
        for code in (code for code, sentence in prompts.conditions() if not sentence):
            what = f"the condition `{code.span.words}`"
            yield code.span, what, "give it a label, or a sentence under `words.rules`"
    for name, phase in spec.phases.items():
        if not phase.doc:
            yield name.span, f"the phase `{name}`", "give it a `doc`"
    if not (spec.doc or own.written.goal):
        yield spec.name.span, "the goal", "give the game a `doc`, or write `words.goal`"
    if spec.setup and not own.written.setup:
        yield spec.setup.span, "the setup", "write `words.setup`"
    if not (spec.end and spec.end.doc or own.written.endings):
        yield spec.end.at if spec.end else spec.players, "the end", "write `end.doc`"
    for key, rank in rules.ranks.items():
        if not rank_name(words, key):
            yield rank.span, f"the rank `{key}`", "give it a label, or a name under `words.rules`"
    yield from _silent_scripts(look)


def _silent_scripts(look: Look) -> Iterator[Gap]:
    """Yields the items and cells that do something, and have nothing written on or about them."""
    words, world = look.words, look.world
    for kind in world.kinds.values():
        stylist = look.items[kind.name]
        noted = any("note" in layer.captions for layer in stylist.layers)
        for field in (f for f in kind.fields.values() if f.scripts and not noted):
            seen = set()
            for item, value in zip(kind.items, field.values, strict=True):
                id = id_field(kind).values[item - kind.items.start]
                if value >= 0 and id not in seen and not stylist.as_printed(item).text:
                    assert field.scripts
                    seen.add(id)
                    at, name = field.scripts.codes[value].define.name.span, world.symbols[id]
                    yield (
                        at,
                        f"the {kind.name} `{name}`",
                        f"give it a `text`, or `words.about.{name}`",
                    )
    parts = words.game.compiled.document.spec.components
    for board in parts.boards.values() if parts else ():
        for cell in (*(c for cells in board.effects.values() for c in cells), *board.abilities):
            if not words.about(cell):
                yield cell.span, f"the cell `{cell}`", f"write `words.about.{cell}`"


def _unused(look: Look) -> Iterator[Diagnostic]:
    """Notes each key of `words` that stands for nothing, as after its rule has been changed."""
    words, world = look.words, look.world
    glossary, spec = words.glossary, words.game.compiled.document.spec
    written, program = glossary.written, words.program
    names = [*world.kinds, *world.piles, *world.boards, *world.symbols, "score"]
    names += (field.name for field in world.vars)
    names += (stat.name for stat in words.game.compiled.compiler.checker.abilities.stats)
    names += (zone.short_name for zone in world.zones if zone.board)
    names += (key for kind in world.kinds.values() for key in kind.fields)
    names += (key for board in world.boards.values() for key in board.fields)
    stylists = *look.items.values(), *look.boards.values()
    names += (layer.name for stylist in stylists for layer in stylist.layers if layer.name)
    yield from _strays(written.about, names, "the game has nothing of this name")
    codes: list[str] = [*(spec.end.rank or {}).values()] if spec.end else []
    for prompts in look.prompts.actions.values():
        codes += [*prompts.written.pick.values(), *(code for code, _ in prompts.conditions())]
        codes += (price.amount.span.words for price in prompts.action.prices)
    yield from _strays(
        written.rules, codes, "no condition, collection, price or rank has this code"
    )
    yield from _strays(written.endings, [*program.endings, LAST_PHASE], "no ending has this name")
    decisions = [
        n.span.words
        for n in nodes.walk(*nodes.statements_of(words.game.compiled.rules))
        if isinstance(n, nodes.Decide)
    ]
    used = filter(None, map(glossary.decision_key, decisions))
    yield from _strays(written.decisions, [*used, *decisions], "no decision begins with this code")
    yield from _unfilled(look)


def _strays(keys: Iterable[Text], known: Iterable[str], message: str) -> Iterator[Diagnostic]:
    choices = {*map(plainly, known)}
    for key in (key for key in keys if plainly(key) not in choices):
        yield suggest(key.diagnostic(Code.WORDS, message), key, sorted(choices))


def _unfilled(look: Look) -> Iterator[Diagnostic]:
    """Notes each blank that players would see as it is written."""
    words: Words = look.words
    spec, written = words.game.compiled.document.spec, words.glossary.written
    ids = {fold(item.id) for item in words.program.items}
    parts = spec, spec.end, *spec.phases.values(), *spec.actions.values(), *spec.params.values()
    lines = [written.goal, written.setup, written.scoring, *(part.doc for part in parts if part)]
    lines += [*written.rules.values(), *written.endings.values()]
    lines += (line for name, line in written.about.items() if fold(name) not in ids)
    told = [(line, words.prose(line)) for line in lines if line]
    for prompts in look.prompts.actions.values():
        own = dict.fromkeys(["me", *map(fold, prompts.written.pick)], "")
        told += [(line, words.prose(line, own)) for line in [prompts.wording.tell] if line]
    for line, filled in told:
        if left := [f"`{{{blank}}}`" for blank in blanks_of(filled) if blank in blanks_of(line)]:
            message = f"{listing(left)} has no value here, so players see it as it is written"
            yield line.diagnostic(Code.WORDS, message)
