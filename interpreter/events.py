"""Turns the words that a program emits into a log, for one seat or with nothing hidden."""

from array import array
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from interpreter.ir import NONE
from interpreter.moves import joined, order_of
from interpreter.program import SKIP, Pick, Program, Sort
from interpreter.runtime.memory import Signal
from interpreter.views import Viewer, spell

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


def read_events(program: Program, words: Sequence[int], seat: int | None) -> list[Event]:
    """The events of one step of play."""
    return _Log(program, list(_records(program, iter(words))), seat).events()


def _records(program: Program, stream: Iterator[int]) -> Iterator[_Record]:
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
    def __init__(self, program: Program, records: list[_Record], seat: int | None) -> None:
        self.program = program
        self.records = records
        self.seat = seat
        self.at = 0  # the record that is being told

    def hears(self, audience: int) -> bool:
        return self.seat is None or bool(audience >> self.seat & 1)

    def events(self) -> list[Event]:
        events: list[Event] = []
        for at, record in enumerate(self.records):
            self.at = at
            if record.signal != Signal.CAPTION:
                events += self.tell(record)
            elif self.hears(record.words[1]):
                events[-1] = events[-1]._replace(text=self.sentence(record))
        return events

    def tell(self, record: _Record) -> Iterator[Event]:
        program = self.program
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
                text = f"P{player + 1} chooses {move} in secret" if move else ""
                yield Event("sealed", text or f"P{player + 1} chooses in secret", player, move)
            case Signal.SAID, [_, audience] if self.hears(audience):
                yield Event("say", self.sentence(record))
            case Signal.MOVED, [item, audience, source, target]:
                route = f"from {program.zones[source].name} to {program.zones[target].name}"
                yield Event("item", f"{self.name('item', audience, item)} goes {route}")
            case Signal.SHUFFLED, [zone]:
                yield Event("shuffle", f"{program.zones[zone].name} is shuffled")
            case Signal.REVEALED, [item, audience] if self.hears(audience):
                yield Event(
                    "reveal", f"{program.items[item].id} is shown to {self.seats(audience)}"
                )
            case Signal.ELIMINATED, [player]:
                yield Event("eliminated", f"P{player + 1} is out", player)

    def seats(self, audience: int) -> str:
        names = [f"P{seat + 1}" for seat in range(self.program.players) if audience >> seat & 1]
        return "everyone" if len(names) == self.program.players else ", ".join(names) or "nobody"

    def move(self, record: _Record) -> Event:
        index, player = record.words
        action = self.program.actions[index]
        words = [action.name]
        private = action.secret or record.signal == Signal.SEALED
        for pick, blank in zip(action.picks, record.blanks, strict=True):
            # Even the size of a secret subset is secret.
            told = not private or self.hears(1 << player)
            words.append(self.pick(pick, blank, private) if told else "?")
        move = " ".join(words)
        text = f"P{player + 1} declines" if index == SKIP else f"P{player + 1} chooses {move}"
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
        sentence = self.program.sentences[record.words[0]]
        parts = [sentence.texts[0]]
        for sort, blank, text in zip(
            sentence.sorts, record.blanks, sentence.texts[1:], strict=True
        ):
            names = []
            for audience, value in blank:
                if sort == "item" and record.signal == Signal.CAPTION:
                    audience |= self.seen_next(value)
                names.append(self.name(sort, audience, value).replace("_", " "))
            parts += [", ".join(names) or "nothing", text]
        return "".join(parts)

    def name(self, sort: Sort, audience: int, value: int) -> str:
        if sort == "item" and value != NONE and not self.hears(audience):
            return f"a hidden {self.program.items[value].kind}"
        return spell(self.program, sort, value)
