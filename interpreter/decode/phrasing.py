"""The words in which a game is told. These are English, with each name as the spec writes it."""

from collections.abc import Iterable, Sequence
from itertools import islice

from interpreter.decode.views import spell
from interpreter.ir.program import Program, Sentence, Sort


class Phrase(str):
    """English that keeps its template and its values, so that it can be put in another language."""

    template: str
    values: dict[str, str]


def phrase(template: str, **values: str) -> Phrase:
    made = Phrase(template.format(**values))
    made.template, made.values = template, values
    return made


class Wording:
    """A subclass gives another language."""

    def __init__(self, program: Program) -> None:
        self.program = program

    def say(self, template: str, **values: object) -> str:
        """One of the engine's own phrases."""
        return template.format(**values)

    def message(self, text: str) -> str:
        """What a `Site` says."""
        return text

    def name(self, name: str) -> str:
        return name

    def value(self, sort: Sort, value: int) -> str:
        return spell(self.program, sort, value)

    def seat(self, seat: int) -> str:
        return self.value("player", seat)

    def move(self, move: object) -> str:
        """A move, or an action's name, as it is typed."""
        return str(move)

    def listing(self, words: Iterable[str], most: int | None = None) -> str:
        """Any after the first `most` are left as dots."""
        words = iter(words)
        shown = list(islice(words, most))
        return self.say(", ").join(shown if next(words, None) is None else [*shown, "…"])

    def sentence(self, sentence: Sentence, blanks: Sequence[str]) -> str:
        pairs = zip(sentence.texts, [*blanks, ""], strict=True)
        return "".join(text + blank for text, blank in pairs)
