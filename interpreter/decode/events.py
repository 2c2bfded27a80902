"""Turns the numbers that a program emits into a log, for one seat or with nothing hidden.

The stream is first split into records, whose formats `Signal` lists. Each value that could be
secret comes with its audience, which is a bit mask of the seats that may be told it. A seat that is
not in the audience reads "a hidden card" or `?` in its place.
"""

from array import array
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import compress, groupby, islice, takewhile
from operator import itemgetter
from typing import Any, Literal, NamedTuple

from interpreter.decode.moves import joined, order_of
from interpreter.decode.phrasing import Wording
from interpreter.decode.views import Viewer, spell
from interpreter.ir import NONE
from interpreter.ir.program import SKIP, Pick, Program, Sort, is_seen
from interpreter.runtime.memory import Signal

END_OF_BLANK = -1
# How many numbers follow each signal. The default is 1.
SIZES = {Signal.MOVED: 4, Signal.REVEALED: 2, Signal.TOOK_EFFECT: 2}


class Event(NamedTuple):
    """Something that happened. docs/python.md lists the kinds."""

    kind: str
    text: str
    player: int | None = None
    move: str | None = None
    view: dict[str, Any] | None = None


Verb = Literal["moved", "created", "destroyed", "acted", "shown"]


class Mention(str):
    """An event's text that also says what happened to what, so that a story can choose its lines.

    `subject` is an item's id or a cell's name. It is empty for an item that the seat cannot see.
    """

    verb: Verb
    subject: str
    route: tuple[int, int] | None = None  # the zones that an item has left and entered


def _mention(text: str, verb: Verb, subject: str) -> Mention:
    made = Mention(text)
    made.verb, made.subject = verb, subject
    return made


class _Record(NamedTuple):
    signal: Signal
    words: list[int]
    blanks: list[list[tuple[int, int]]]  # for each pick or blank, its (audience, value) pairs


def read_events(
    program: Program, words: Sequence[int], seat: int | None, wording: Wording | None = None
) -> list[Event]:
    """Returns the events of one step of play, as `seat` sees them. `None` sees everything."""
    return _Log(wording or Wording(program), list(records(program, iter(words))), seat).events()


def records(program: Program, stream: Iterator[int]) -> Iterator[_Record]:
    """Splits the stream into one record for each signal."""
    for signal in map(Signal, stream):
        blanks = []
        if signal in (Signal.CHOSE, Signal.SEALED):
            words = [next(stream), next(stream)]
            for pick in program.actions[words[0]].picks:
                pairs = [(next(stream), next(stream)) for _ in range(pick.digits)]
                blanks.append([pair for pair in pairs if pair[1] != NONE])
        elif signal in (Signal.SAID, Signal.CAPTION):
            words = [next(stream), next(stream)]
            for _ in program.sentences[words[0]].sorts:
                audiences = iter(stream.__next__, END_OF_BLANK)
                blanks.append([(audience, next(stream)) for audience in audiences])
        elif signal == Signal.CLUE:
            words = [next(stream)]
            words += islice(stream, 3 + len(program.shown_attrs[words[0]].values))
        else:
            size = next(stream) if signal == Signal.PHASE_END else SIZES.get(signal, 1)
            words = list(islice(stream, size))
        yield _Record(signal, words, blanks)


class _Log:
    """Describes records to one seat, or to an observer who sees everything if `seat` is None."""

    def __init__(self, wording: Wording, records: list[_Record], seat: int | None) -> None:
        self.wording = wording
        self.program = wording.program
        self.records = records
        self.seat = seat
        self.index = 0  # of the record that is being described
        self.concealed = False  # whether it comes from a statement that is hidden from the seat

    def in_audience(self, audience: int) -> bool:
        return self.seat is None or bool(audience >> self.seat & 1)

    def sees_into(self, zone: int) -> bool:
        return is_seen(self.program.zones[zone].visible, self.program.zones[zone].owner, self.seat)

    def is_withheld(self, record: _Record) -> bool:
        """Whether the record would show the seat how a concealed statement moved hidden items."""
        match record.signal, record.words:
            case Signal.MOVED, [_, _, source, target] if self.concealed:
                from_own = self.program.zones[source].visible == "owner" and self.sees_into(source)
                return not (from_own or self.sees_into(target))
            case Signal.SHUFFLED, [zone] if self.concealed:
                return not self.sees_into(zone)
        return False

    def events(self) -> list[Event]:
        events: list[Event] = []
        for index, record in enumerate(self.records):
            self.index = index
            if record.signal == Signal.CONCEALED:
                self.concealed = self.seat is not None and self.in_audience(record.words[0])
            elif record.signal != Signal.CAPTION:
                events += () if self.is_withheld(record) else self.describe(record)
            elif self.in_audience(record.words[1]):
                events[-1] = events[-1]._replace(text=self.sentence(record))
        return events

    def describe(self, record: _Record) -> Iterator[Event]:
        program, wording, say = self.program, self.wording, self.wording.say
        match record.signal, record.words:
            case Signal.PHASE, [phase]:
                yield Event("phase", spell(program, "phase", phase))
            case Signal.PHASE_END, slots:
                view = Viewer(program, array("i", slots), self.seat).view() if slots else None
                yield Event("phase_end", "The phase ends", view=view)
            case Signal.TURN, [player]:
                yield Event("turn", f"P{player + 1}'s turn", player)
            case Signal.CHOSE, _:
                yield self.move(record)
            case Signal.SEALED, [_, player]:
                move = self.move(record).move if self.in_audience(1 << player) else None
                text = say("{who} chooses in secret", who=wording.seat(player))
                if move:
                    text = wording.chosen(player, move, in_secret=True)
                yield Event("sealed", text, player, move)
            case Signal.SAID, [_, audience] if self.in_audience(audience):
                yield Event("say", self.sentence(record))
            case Signal.TOOK_EFFECT, [audience, holder] if self.in_audience(audience):
                zone = holder - len(program.items)
                sort: Sort = "item" if zone < 0 else "zone"
                value = holder if zone < 0 else zone
                text = say("{what} takes effect", what=wording.spoken_value(sort, value))
                yield Event("ability", _mention(text, "acted", spell(program, sort, value)))
            case Signal.MOVED, [item, audience, source, target]:
                mention = self.moved(item, audience, source, target)
                mention.route = source, target
                yield Event("item", mention)
            case Signal.SHUFFLED, [zone]:
                yield Event("shuffle", f"{program.zones[zone].name} is shuffled")
            case Signal.REVEALED, [item, audience] if self.in_audience(audience):
                what, who = wording.shown(item), self.seats(audience)
                text = say("{what} is shown to {who}", what=what, who=who)
                yield Event("reveal", _mention(text, "shown", program.items[item].id))
            case Signal.CLUE, _:
                yield from self.clues()
            case Signal.ELIMINATED, [player]:
                yield Event("eliminated", say("{who} is out", who=wording.seat(player)), player)

    def moved(self, item: int, audience: int, source: int, target: int) -> Mention:
        zones, say, seen = self.program.zones, self.wording.say, self.in_audience(audience)
        id = self.program.items[item].id if seen else ""
        if zones[source].is_outside:
            what, place = self.name("item", audience, item), self.wording.place(target)
            text = say("{what} is created in {place}", what=what, place=place)
            return _mention(text, "created", id)
        if zones[target].is_outside:
            text = say("{what} is destroyed", what=self.name("item", audience, item))
            return _mention(text, "destroyed", id)
        what = self.wording.value("item", item) if seen else self.hidden(item) + self.back(item)
        return _mention(
            f"{what} goes from {zones[source].name} to {zones[target].name}", "moved", id
        )

    def back(self, item: int) -> str:
        """Returns what the item's back shows, in brackets, or nothing if its back is blank."""
        attrs = (attr for attr in self.program.shown_attrs if attr.on_back and item in attr.items)
        shown = self.wording.listing(self.wording.clue(a, [a.value_of(item)]) for a in attrs)
        return f" ({shown})" if shown else ""

    def clues(self) -> Iterator[Event]:
        """Describes a run of clues at its first record, with one line for all that say the same.

        The lines and their places are sorted, since the order of the records may be a secret.
        """
        if self.index and self.records[self.index - 1].signal == Signal.CLUE:
            return
        program, wording = self.program, self.wording
        run = takewhile(lambda one: one.signal == Signal.CLUE, self.records[self.index :])
        places: dict[tuple[int, int, int, tuple[int, ...]], set[tuple[int, int]]] = {}
        for _, (number, audience, zone, depth, *flags), _ in run:
            if self.in_audience(audience):
                possible = tuple(compress(program.shown_attrs[number].values, flags))
                key = number, audience, len(possible), possible
                places.setdefault(key, set()).add((zone, depth + 1))
        for (number, audience, _, possible), found in sorted(places.items()):
            by_zone = groupby(sorted(found), itemgetter(0))
            names = (wording.depths(zone, [depth for _, depth in own]) for zone, own in by_zone)
            text = wording.say(
                "Shown to {who}: {clue} for {places}",
                who=self.seats(audience),
                clue=wording.clue(program.shown_attrs[number], possible),
                places=wording.listing(names),
            )
            yield Event("reveal", text)

    def seats(self, audience: int) -> str:
        wording, players = self.wording, self.program.players
        names = [wording.seat(seat) for seat in range(players) if audience >> seat & 1]
        if len(names) == players:
            return wording.say("everyone")
        return wording.listing(names) or wording.say("nobody")

    def move(self, record: _Record) -> Event:
        index, player = record.words
        action = self.program.actions[index]
        words = [action.name]
        private = action.secret or record.signal == Signal.SEALED
        for pick, blank in zip(action.picks, record.blanks, strict=True):
            # Even the size of a secret subset is secret.
            told = not private or self.in_audience(1 << player)
            words.append(self.pick(pick, blank, private) if told else "?")
        move, who, say = " ".join(words), self.wording.seat(player), self.wording.say
        if index == SKIP:
            return Event("move", say("{who} declines", who=who), player, move)
        return Event("move", self.wording.chosen(player, move), player, move)

    def pick(self, pick: Pick, blank: list[tuple[int, int]], private: bool) -> str:
        """Spells one pick of a move, with `?` for each value that the seat may not know."""
        public_item = pick.sort == "item" and not private
        seen = [
            value
            for audience, value in blank
            if self.in_audience(audience | (self.later_audience(value) if public_item else 0))
        ]
        seen.sort(key=partial(order_of, self.program, pick.sort))
        words = [spell(self.program, pick.sort, value) for value in seen]
        return joined(words + ["?"] * (len(blank) - len(seen)))

    def later_audience(self, item: int) -> int:
        """Returns the seats that see a picked item when the move reveals it or first moves it.

        A card that is played from a hand is still hidden at the moment when it is picked. Looking
        ahead lets the log name it to everyone who is about to see it.
        """
        audience = 0
        for signal, words, _ in islice(self.records, self.index + 1, None):
            if signal in (Signal.SHUFFLED, Signal.TURN, Signal.CHOSE):
                break
            if signal in (Signal.MOVED, Signal.REVEALED) and words[0] == item:
                audience |= words[1]
                if signal == Signal.MOVED:
                    break
        return audience

    def sentence(self, record: _Record) -> str:
        sentence, blanks = self.program.sentences[record.words[0]], []
        for sort, blank in zip(sentence.sorts, record.blanks, strict=True):
            names = []
            for audience, value in blank:
                if sort == "item" and record.signal == Signal.CAPTION:
                    audience |= self.later_audience(value)
                names.append(self.name(sort, audience, value))
            blanks.append(self.wording.listing(names) or self.wording.say("nothing"))
        return self.wording.sentence(sentence, blanks)

    def name(self, sort: Sort, audience: int, value: int) -> str:
        """Words a value for a sentence. An item is named only to the seats in the audience."""
        if sort == "item" and value != NONE and not self.in_audience(audience):
            return self.hidden(value).replace("_", " ")
        return self.wording.spoken_value(sort, value)

    def hidden(self, item: int) -> str:
        kind = self.wording.name(self.program.items[item].kind)
        return self.wording.say("a hidden {kind}", kind=kind)
