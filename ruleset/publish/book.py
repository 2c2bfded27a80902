"""Gathers the blocks of a rulebook: the table's rules, with counts, pictures and a player aid."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from ruleset.api import Game, State
from ruleset.diagnostics import Diagnostic, PlayError, SpecError
from ruleset.diagnostics.codes import Code
from ruleset.play.loaded_game import LoadedGame
from ruleset.play.match import Match, MatchStep
from ruleset.play.positions import values_in
from ruleset.play.recap import recaps
from ruleset.play.rulebook import Section, copies_in, rulebook, without_code
from ruleset.play.seat_view import SeatView
from ruleset.publish import pictures
from ruleset.publish.art import Art
from ruleset.publish.drawing import Pen
from ruleset.show.narration import Narrator, events_of
from ruleset.show.templates import capital
from ruleset.show.words import Words
from ruleset.spec.model.cases import Case, examples_in
from ruleset.testing.runner import play_example

EXAMPLE_WIDTH = 520.0
MOST_EXAMPLE_LINES = 12
MOST_DESIGNS = 80  # of one kind, which fill a page


class Entry(NamedTuple):
    """A paragraph with a title. `sign` is the SVG of a swatch that stands before the title."""

    title: str
    prose: str
    points: list[str] = []
    sign: str = ""


class Table(NamedTuple):
    rows: list[list[str]]  # the first has the headings


class Figure(NamedTuple):
    """Some pictures side by side, each as a caption and its SVG, under the lines that tell them."""

    title: str
    lines: list[str]
    pictures: list[tuple[str, str]]


Block = Entry | Table | Figure


class Chapter(NamedTuple):
    topic: str
    heading: str
    blocks: Sequence[Block]


class Book:
    """The setup is pictured as it falls with `seed`. `warnings` names the examples left out."""

    def __init__(self, loaded: LoadedGame, art: Art, seed: int) -> None:
        self.loaded, self.words, self._art, self._seed = loaded, loaded.words, art, seed
        words, spec = loaded.words, loaded.game.compiled.document.spec
        self.warnings: list[Diagnostic] = []
        counts = loaded.game.player_counts
        players = words.number(counts[0]) + (f"–{words.number(counts[-1])}" if counts[1:] else "")
        self.title = words.line(spec.name)
        self.about = (
            f"{words.prose(spec.doc)} {words.say('Players: {count}.', count=players)}".strip()
        )
        sections = without_code(rulebook(loaded.look, with_counts=True))
        signs = dict(pictures.signs(Pen(loaded.look, art)))
        chapters: dict[str, Chapter] = {
            one.topic: Chapter(
                one.topic, one.heading, [Entry(*e[:3], signs.get(e.term, "")) for e in one.entries]
            )
            for one in sections
        }
        self.chapters = list(self._arranged(chapters, sections))

    def _arranged(self, chapters: dict[str, Chapter], sections: list[Section]) -> Iterator[Chapter]:
        say = self.words.say
        yield from filter(None, [chapters.pop("goal", None)])
        parts = chapters.pop("components", Chapter("components", say("What is in the game"), []))
        yield parts._replace(blocks=[*parts.blocks, *self._other_components()])
        setup = chapters.pop("setup", Chapter("setup", say("Setup"), []))
        yield setup._replace(blocks=[*setup.blocks, *self._setup_picture(), *self._by_players()])
        yield from (chapters.pop(topic) for topic in ("turn", "moves") if topic in chapters)
        if examples := list(self._examples()):
            yield Chapter("examples", say("Examples"), examples)
        if cards := chapters.get("cards"):
            chapters["cards"] = cards._replace(blocks=[*self._designs(), *cards.blocks])
        yield from chapters.values()
        yield Chapter("aid", f"{self.title}: {say('player aid')}", list(_aid(sections)))

    def _designs(self) -> Iterator[Figure]:
        """Pictures each kind whose items are told apart by their faces rather than their texts."""
        look = self.loaded.look
        for kind in look.world.kinds.values():
            if 1 < len(copies_in(look, kind)) <= MOST_DESIGNS and not look.items[kind.name].is_full:
                caption = capital(self.words.spoken(kind.name))
                yield Figure("", [], [(caption, pictures.designs(Pen(look, self._art), kind))])

    def _other_components(self) -> Iterator[Entry]:
        words, look = self.words, self.loaded.look
        for board in (b for b in look.world.boards.values() if not (b.host or b.topology.grows)):
            copies = words.number(board.topology.copies)
            yield Entry(f"{capital(words.spoken(board.name))} ×{copies}", "")
            for flag, _ in look.boards[board.name].changing_flags():
                name = words.say("Markers: {flag}", flag=words.spoken(flag.name))
                yield Entry(f"{name} ×{words.number(len(board.cells))}", "")
        view = SeatView(self.loaded, words.program.initial, None)
        counted = [words.name("score")] * look.shows_scores
        counted += (words.spoken(var.name) for owner in (0, None) for var in view.shown_vars(owner))
        if counted:
            what = words.listing(counted)
            yield Entry("", words.say("You also need a way to keep track of: {what}.", what=what))
        if words.game.player_counts[1:]:
            count = words.game.players
            yield Entry(
                "", words.say("The numbers in this book are for {count} players.", count=count)
            )

    def _setup_picture(self) -> Iterator[Figure]:
        words, state = self.words, self.loaded.game.start(self._seed)
        view = SeatView(self.loaded, state.slots, 0)
        if words.program.zones:
            caption = words.say("One setup, as {who} sees it.", who=words.seat(0))
            yield Figure(
                "", [], [(caption, pictures.position(Pen(self.loaded.look, self._art), view))]
            )

    def _by_players(self) -> Iterator[Block]:
        """Compares the params, the components and the shared piles at each number of players."""
        words = self.words
        compiled = self.loaded.game.compiled
        columns = dict[int, dict[str, str]]()
        for count in compiled.player_counts if compiled.player_counts[1:] else ():
            with suppress(SpecError, PlayError):  # `require` may rule this number out.
                game = Game(compiled.document, count, compiled.given_params, "python")
                columns[count] = dict(self._figures(game.start(self._seed)))
        names = dict.fromkeys(name for column in columns.values() for name in column)
        rows = [[name, *(column.get(name, "–") for column in columns.values())] for name in names]
        if rows := [row for row in rows if len({*row[1:]}) > 1]:
            yield Entry(words.say("What changes with the number of players"), "")
            yield Table([[words.say("Players"), *map(words.number, columns)], *rows])

    def _figures(self, state: State) -> Iterator[tuple[str, str]]:
        words, program = Words(state.game, self.words.language), state.game.program
        for name, value in words.params.items():
            yield capital(words.spoken(name)), value
        for kind in state.game.compiled.rules.world.kinds.values():
            yield capital(words.spoken(kind.name)), words.number(len(kind.items))
        view = SeatView(self.loaded, self.words.program.initial, None)
        values = dict(values_in(program, state.slots).values())
        for owner in (None, 0):
            for var in (
                var for var in view.shown_vars(owner) if var.sort == "int" and not var.keys
            ):
                value = values.get(var.name if owner is None else f"P1.{var.name}", "none")
                name = words.say("At the start: {what}", what=words.spoken(var.name))
                yield name, "–" if value == "none" else words.number(value)
        for number, zone in enumerate(program.zones):
            if not (
                zone.board
                or zone.owner
                or zone.is_outside
                or self.loaded.look.hides(zone.declared_name)
            ):
                size = program.read(state.slots, "count", number)
                yield (
                    words.say("At the start, in {zone}", zone=words.place(number)),
                    words.number(size),
                )

    def _examples(self) -> Iterator[Figure]:
        for case in examples_in(self.loaded.game.compiled.document.spec):
            try:
                yield self._example(case)
            except SpecError as error:
                cause = error.diagnostics[0].message
                message = f"this example is left out of the rulebook: {cause}"
                self.warnings.append(case.name.warning(Code.TEST, message))

    def _example(self, case: Case) -> Figure:
        compiled, language = self.loaded.game.compiled, self.words.language
        states = play_example(compiled.document, case, compiled.given_params)
        if len(states[0].history) == len(states[1].history):
            raise case.name.error(Code.TEST, "an example must `play` a move")
        loaded = LoadedGame(words := Words(states[0].game, language))
        before, after = (SeatView(loaded, state.slots, None) for state in states)
        narrator, steps = Narrator(words), states[1].events_by_move()[len(states[0].history) + 1 :]
        told = [
            line
            for step in steps
            for line in map(narrator.line, events_of(words, step, None))
            if line
        ]
        lines = [line.text for line in told if line.kind != "phase"][:MOST_EXAMPLE_LINES]
        match = Match(loaded, (), False, tuple(map(MatchStep, states)))
        lines += (line.text for line in recaps(match, None, 2)[1].lines if line.kind == "change")
        zones, pen = pictures.changed_zones(before, after), Pen(loaded.look, self._art)
        views = (
            [(words.say("Before"), before), (words.say("After"), after)] if zones else [("", after)]
        )
        drawn = [
            (caption, pictures.position(pen, view, zones or None, EXAMPLE_WIDTH))
            for caption, view in views
        ]
        return Figure(capital(words.line(case.name)), [*self._other_settings(words), *lines], drawn)

    def _other_settings(self, words: Words) -> Iterator[str]:
        """Says in what way an example's game is not the book's."""
        own = {"Players": words.number(words.game.players), **words.params}
        usual = {"Players": words.number(self.words.game.players), **self.words.params}
        names = {name: capital(words.spoken(name)) for name in words.params}
        if other := [name for name in own if own[name] != usual[name]]:
            listed = (f"{names.get(name) or words.say('Players')}: {own[name]}" for name in other)
            yield words.say("This example has other settings. {what}.", what=words.listing(listed))


def _aid(sections: list[Section]) -> Iterator[Entry]:
    """Yields the turn, the moves and the end, with one line for each phase and each move."""
    for section in (one for one in sections if one.topic in ("turn", "moves", "end", "key")):
        told = ((e.title, " ".join(e.prose.split() or e.points)) for e in section.entries)
        if lines := [": ".join(filter(None, parts)) for parts in told if any(parts)]:
            yield Entry(section.heading, "", lines)
