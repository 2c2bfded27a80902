"""Turns the words that a program emits into a log, for one seat or with nothing hidden."""

from array import array
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from interpreter.decode.moves import joined, order_of
from interpreter.decode.phrasing import Wording
from interpreter.decode.views import Viewer, spell
from interpreter.ir import NONE
from interpreter.ir.program import SKIP, Pick, Program, Sort
from interpreter.runtime.memory import Signal

END_OF_BLANK = -1
SIZES = {Signal.MOVED: 4, Signal.REVEALED: 2}


class Event(NamedTuple):
    """Something that happened. docs/python.md lists the kinds."""

    kind: str
    text: str
    player: int | None = None
    move: str | None = None
    view: dict[str, Any] | None = None


class _Record(NamedTuple):
    signal: Signal
    words: list[int]
    blanks: list[list[tuple[int, int]]]  # (audience, value)


def read_events(
    program: Program, words: Sequence[int], seat: int | None, wording: Wording | None = None
) -> list[Event]:
    """The events of one step of play."""
    return _Log(wording or Wording(program), list(records(program, iter(words))), seat).events()


def records(program: Program, stream: Iterator[int]) -> Iterator[_Record]:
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
        else:
            size = next(stream) if signal == Signal.PHASE_END else SIZES.get(signal, 1)
            words = list(islice(stream, size))
        yield _Record(signal, words, blanks)


class _Log:
    def __init__(self, wording: Wording, records: list[_Record], seat: int | None) -> None:
        self.wording = wording
        self.program = wording.program
        self.records = records
        self.seat = seat
        self.at = 0  # the record that is being told
        self.concealed = False  # whether that comes from a statement that the seat cannot follow

    def hears(self, audience: int) -> bool:
        return self.seat is None or bool(audience >> self.seat & 1)

    def sees_into(self, zone: int) -> bool:
        visible, owner = self.program.zones[zone].visible, self.program.zones[zone].owner
        return visible == "all" or visible == "owner" and owner == self.seat

    def misses(self, record: _Record) -> bool:
        """Whether the record would tell the seat how a concealed statement moved hidden items."""
        match record.signal, record.words:
            case Signal.MOVED, [_, _, source, target] if self.concealed:
                from_own = self.program.zones[source].visible == "owner" and self.sees_into(source)
                return not (from_own or self.sees_into(target))
            case Signal.SHUFFLED, [zone] if self.concealed:
                return not self.sees_into(zone)
        return False

    def events(self) -> list[Event]:
        events: list[Event] = []
        for at, record in enumerate(self.records):
            self.at = at
            if record.signal == Signal.CONCEALED:
                self.concealed = self.seat is not None and self.hears(record.words[0])
            elif record.signal != Signal.CAPTION:
                events += () if self.misses(record) else self.tell(record)
            elif self.hears(record.words[1]):
                events[-1] = events[-1]._replace(text=self.sentence(record))
        return events

    def tell(self, record: _Record) -> Iterator[Event]:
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
                move = self.move(record).move if self.hears(1 << player) else None
                who = wording.seat(player)
                text = say("{who} chooses in secret", who=who)
                if move:
                    text = say("{who} chooses {move} in secret", who=who, move=wording.move(move))
                yield Event("sealed", text, player, move)
            case Signal.SAID, [_, audience] if self.hears(audience):
                yield Event("say", self.sentence(record))
            case Signal.MOVED, [item, audience, source, target]:
                route = f"from {program.zones[source].name} to {program.zones[target].name}"
                yield Event("item", f"{self.name('item', audience, item)} goes {route}")
            case Signal.SHUFFLED, [zone]:
                yield Event("shuffle", f"{program.zones[zone].name} is shuffled")
            case Signal.REVEALED, [item, audience] if self.hears(audience):
                what, who = wording.value("item", item), self.seats(audience)
                yield Event("reveal", say("{what} is shown to {who}", what=what, who=who))
            case Signal.ELIMINATED, [player]:
                yield Event("eliminated", say("{who} is out", who=wording.seat(player)), player)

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
            told = not private or self.hears(1 << player)
            words.append(self.pick(pick, blank, private) if told else "?")
        move, who, say = " ".join(words), self.wording.seat(player), self.wording.say
        if index == SKIP:
            return Event("move", say("{who} declines", who=who), player, move)
        text = say("{who} chooses {move}", who=who, move=self.wording.move(move))
        return Event("move", text, player, move)

    def pick(self, pick: Pick, blank: list[tuple[int, int]], private: bool) -> str:
        follows = pick.sort == "item" and not private
        seen = [v for to, v in blank if self.hears(to | (self.seen_next(v) if follows else 0))]
        seen.sort(key=partial(order_of, self.program, pick.sort))
        words = [spell(self.program, pick.sort, value) for value in seen]
        return joined(words + ["?"] * (len(blank) - len(seen)))

    def seen_next(self, item: int) -> int:
        """The seats that see a picked item as the move shows it or takes it somewhere."""
        audience = 0
        for signal, words, _ in islice(self.records, self.at + 1, None):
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
                    audience |= self.seen_next(value)
                names.append(self.name(sort, audience, value).replace("_", " "))
            blanks.append(self.wording.listing(names) or self.wording.say("nothing"))
        return self.wording.sentence(sentence, blanks)

    def name(self, sort: Sort, audience: int, value: int) -> str:
        if sort == "item" and value != NONE and not self.hears(audience):
            kind = self.wording.name(self.program.items[value].kind)
            return self.wording.say("a hidden {kind}", kind=kind)
        return self.wording.value(sort, value)
