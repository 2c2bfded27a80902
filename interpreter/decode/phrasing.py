"""The wording of logs and refusals. The default is English, with names as the spec writes them."""

from collections.abc import Iterable, Sequence
from itertools import islice

from interpreter.decode.clues import briefest
from interpreter.decode.views import spell
from interpreter.ir.program import Program, Sentence, ShownAttr, Sort


class Phrase(str):
    """An English text that keeps its template and values, so that it can be translated later."""

    template: str
    values: dict[str, str]


def phrase(template: str, **values: str) -> Phrase:
    made = Phrase(template.format(**values))
    made.template, made.values = template, values
    return made


class Wording:
    """Writes phrases, names and values in English. A subclass gives another language."""

    def __init__(self, program: Program) -> None:
        self.program = program

    def say(self, template: str, **values: object) -> str:
        """Fills in one of the engine's own phrases."""
        return template.format(**values)

    def message(self, text: str) -> str:
        """Returns the message of a `Site` in this language."""
        return text

    def name(self, name: str) -> str:
        return name

    def value(self, sort: Sort, value: int) -> str:
        return spell(self.program, sort, value)

    def spoken_value(self, sort: Sort, value: int) -> str:
        """Returns a value as it is written in a sentence, with spaces for its underscores."""
        return self.value(sort, value).replace("_", " ")

    def shown(self, item: int) -> str:
        """Names an item that is being revealed."""
        return self.value("item", item)

    def pick(self, word: str) -> str:
        """Returns one pick of a move, given as the spec spells it."""
        return self.name(word)

    def place(self, zone: int) -> str:
        return self.program.zones[zone].name

    def seat(self, seat: int) -> str:
        return self.value("player", seat)

    def move(self, move: object) -> str:
        """Returns a move, or an action's name, as a player would type it."""
        return str(move)

    def chosen(self, seat: int, move: str, in_secret: bool = False) -> str:
        """Tells a move that has no `say`, or whose `say` the listener does not hear."""
        who, words = self.seat(seat), self.move(move)
        if in_secret:
            return self.say("{who} chooses {move} in secret", who=who, move=words)
        return self.say("{who} chooses {move}", who=who, move=words)

    def depths(self, zone: int, depths: Sequence[int]) -> str:
        """Names some places in a zone, counted from 1 at the top."""
        return self.listing(f"{self.program.zones[zone].name}#{depth}" for depth in depths)

    def listing(self, words: Iterable[str], most: int | None = None) -> str:
        """Joins words with commas. Those after the first `most` are replaced by an ellipsis."""
        words = iter(words)
        shown = list(islice(words, most))
        return self.say(", ").join(shown if next(words, None) is None else [*shown, "…"])

    def clue(self, attr: ShownAttr, possible: Sequence[int]) -> str:
        """Says which values an attr could have, as in `colour red` or `rank not 1 or 2`."""
        name = self.name(attr.name).replace("_", " ")
        if attr.sort == "bool" and len(possible) == 1:
            return name if possible[0] == 1 else self.say("not {attr}", attr=name)
        negative, values = briefest(attr, possible)
        *some, last = (self.spoken_value(attr.sort, value) for value in values)
        words = self.say("{some} or {last}", some=self.listing(some), last=last) if some else last
        if negative:
            return self.say("{attr} not {values}", attr=name, values=words)
        return f"{name} {words}"

    def sentence(self, sentence: Sentence, blanks: Sequence[str]) -> str:
        """Puts the values of a `say` line's blanks between its fixed texts."""
        pairs = zip(sentence.texts, [*blanks, ""], strict=True)
        return "".join(text + blank for text, blank in pairs)
