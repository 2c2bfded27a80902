"""A game's words in one language: the engine's phrases, and the spec's names and lines."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from pathlib import Path

from interpreter.decode.moves import EMPTY, JOIN
from interpreter.decode.phrasing import Phrase, Wording
from interpreter.decode.views import spell
from interpreter.ir import NONE
from interpreter.ir.program import Pick, Sentence, Sort
from interpreter.ir.spots import POSES
from ruleset.api import Game
from ruleset.compiler.core.lowering import sort_of
from ruleset.diagnostics import listing
from ruleset.output import note
from ruleset.show.card_names import NameReader, typed_names
from ruleset.show.glossary import Glossary
from ruleset.show.templates import blanks_of, capital, check_blanks, fill, plainly, with_full_stop
from ruleset.spec.model.translations import written_translations
from ruleset.spec.parse.error_collector import ErrorCollector
from ruleset.spec.parse.yaml_tree import Mapping
from ruleset.spec.text.names import NAME, fold
from ruleset.spec.text.source import Text
from ruleset.usage import OptionError

ENGLISH = "en"
PHRASES = Path(__file__).with_name("phrases")
RIGHT_TO_LEFT = ("fa", "ar", "he", "ur")
DIGITS = {"fa": str.maketrans("0123456789", "۰۱۲۳۴۵۶۷۸۹")}
SEAT = re.compile(r"P([1-9]\d?)")
DOTTED = re.compile(rf"(?:{NAME.pattern}\.)*{NAME.pattern}")
PARTS = re.compile(r"([.\[\]@#+/])")  # of `P1.stock[wood]`, `card@deck#2`, `a+b` and `c3/90`


def languages(game: Game) -> list[str]:
    """Returns the languages that the engine or the spec has words in."""
    own = game.compiled.document.spec.text
    names = [ENGLISH, *(path.stem for path in sorted(PHRASES.glob("*.json")))]
    return list(dict.fromkeys([*names, *map(str, own if isinstance(own, Mapping) else ())]))


@cache
def phrases(language: str) -> dict[str, str]:
    """Returns the engine's phrases in a language, keyed by their English."""
    files = (path for path in PHRASES.glob("*.json") if path.stem == language)
    return next((json.loads(path.read_text("utf-8")) for path in files), {})


def all_phrases() -> Iterable[str]:
    """Returns every phrase in English. A test checks that the Persian file has them all."""
    return phrases("fa").keys()


class Words(Wording):
    """Words one game in one language. Text that has no translation stays as it is written.

    Errors in the spec's translation go to `collector`, or are raised if there is none.
    """

    def __init__(
        self, game: Game, language: str = ENGLISH, collector: ErrorCollector | None = None
    ) -> None:
        super().__init__(game.program)
        self.game, self.language = game, language
        self.right_to_left = language.partition("-")[0] in RIGHT_TO_LEFT
        self.names: dict[str, str] = {}
        self.actions: dict[str, str] = {}
        self.lines: dict[str, str] = {}
        # By id, the name that was typed for each item that has one and no translation.
        self.card_names: dict[str, str] = {}
        self._digits = DIGITS.get(language, {})
        own = game.compiled.document.spec.text
        self.translated = isinstance(own, Mapping) and language in own
        if self.translated:
            self._read(found := collector or ErrorCollector())
            if collector is None:
                found.stop_on_errors()
        typed = typed_names(game.compiled.rules.world).items()
        self.card_names = {id: name for id, name in typed if fold(id) not in self.names}

    def _read(self, collector: ErrorCollector) -> None:
        written = written_translations(self.game.compiled.document.spec, collector).get(
            Text(self.language)
        )
        if written is None:
            return
        self.actions = {fold(name): str(words) for name, words in written.actions.items()}
        for original, words in written.lines.items():
            with collector.attempt():
                check_blanks(original, words)
                self.lines[plainly(original)] = str(words)
        self.names = {fold(n): str(words) for n, words in written.names.items() if "{" not in n}
        for pattern, words in written.names.items():
            with collector.attempt():
                check_blanks(pattern, words)
                for id, attrs in self.items_like(pattern):
                    self.names.setdefault(fold(id), fill(words, attrs))

    def items_like(self, pattern: str) -> Iterator[tuple[str, dict[str, str]]]:
        """Yields each id that a pattern such as `city{number}` matches, with its attrs in words."""
        world, blanks = self.game.compiled.rules.world, blanks_of(pattern)
        for kind in world.kinds.values() if blanks else ():
            fields = {name: kind.fields.get(name) for name in blanks}
            attrs = {
                n: f for n, f in fields.items() if f and not (f.changes or f.keys or f.scripts)
            }
            for item in kind.items if len(attrs) == len(fields) else ():
                values = {n: (sort_of(f.type), f.values[item - f.first]) for n, f in attrs.items()}
                written = {name: spell(self.program, *value) for name, value in values.items()}
                if fold(fill(pattern, written)) == fold(id := self.program.items[item].id):
                    # A name such as `rank 11` stands for that value of that attr alone.
                    own = {n: self.names.get(fold(f"{n} {written[n]}")) for n in values}
                    yield id, {n: own[n] or self.value(*value) for n, value in values.items()}

    def say(self, template: str, **values: object) -> str:
        """Translates one of the engine's phrases, and fills its blanks."""
        words = self.lines.get(template) or phrases(self.language).get(template, template)
        return fill(words, {k: self.number(v) if type(v) is int else v for k, v in values.items()})

    @property
    def own_phrases(self) -> dict[str, str]:
        """The engine's phrases that the spec translates itself, in its `lines`."""
        return {key: line for key, line in self.lines.items() if key in all_phrases()}

    def line(self, line: str) -> str:
        return self.lines.get(plainly(line), str(line))

    @cached_property
    def glossary(self) -> Glossary:
        return Glossary(self.game)

    def prose(self, line: Text | None, own: dict[str, str] | None = None) -> str:
        """Translates a `doc` or the like, and fills its blanks from `own` and from the params."""
        if not line:
            return ""
        words = self.line(line).strip()
        if "{" not in line:
            return words
        values = {**self.params, **(own or {})}
        if not values.keys() >= {*blanks_of(line)}:
            constants = self.glossary.constants(line).items()
            values = {key: self.spoken_value(*value) for key, value in constants} | values
        return words if values.keys().isdisjoint(blanks_of(line)) else fill(words, values)

    def about(self, name: str) -> str:
        return self.prose(self.glossary.about.get(plainly(name)))

    def rule(self, code: str, label: Text | None = None) -> str:
        """Returns the sentence for a piece of code, or nothing if the spec gives it no words."""
        written = self.glossary.rules.get(plainly(code)) or (None if label == code else label)
        translated = self.lines.get(plainly(code), "")
        is_better = written and (plainly(written) in self.lines or not translated)
        return with_full_stop(capital(self.prose(written) if is_better else translated))

    def label(self, action: str) -> str:
        """Returns what an action's button says."""
        return self.prose(self.glossary.move(action).label) or capital(self.action(action))

    def chosen(self, seat: int, move: str, in_secret: bool = False) -> str:
        name, *written = move.split()
        picks = self._picks[name]
        told = [self.spoken_pick(*pair) for pair in zip(picks, written, strict=True)]
        if tell := self.glossary.move(name).tell:
            own = {fold(pick.name): words for pick, words in zip(picks, told, strict=True)}
            line = self.prose(tell, {"me": self.seat(seat), **own})
            return self.say("{line}, in secret", line=line) if in_secret else line
        gap = self.say(", ") if any(" " in words for words in told) else " "
        who, words = self.seat(seat), f"{self.action(name)} {gap.join(told)}".rstrip()
        if in_secret:
            return self.say("{who} chooses {move} in secret", who=who, move=words)
        return self.say("{who} chooses {move}", who=who, move=words)

    @cached_property
    def _picks(self) -> dict[str, tuple[Pick, ...]]:
        return {action.name: action.picks for action in self.program.actions}

    @cached_property
    def _zones(self) -> dict[str, int]:
        return {zone.name: number for number, zone in enumerate(self.program.zones)}

    def spoken_pick(self, pick: Pick, written: str) -> str:
        """Words a pick from its text in a move, where `?` is a value that is kept secret."""
        if pick.most and written == EMPTY:
            return self.say("nothing")
        parts = written.split(JOIN)
        told = [self._spoken_part(pick.sort, part) for part in parts if part != "?"]
        if (hidden := len(parts) - len(told)) and pick.sort != "item":
            told.append(self.say("something secret"))
        elif hidden:
            one = self.say("a hidden {kind}", kind=self.spoken(self.program.items[pick.low].kind))
            told.append(f"{one} ×{self.number(hidden)}" if hidden > 1 else one)
        return self.listing(told)

    def _spoken_part(self, sort: Sort, written: str) -> str:
        if sort == "zone" and written in self._zones:
            return self.place(self._zones[written])
        return self.card_name(sort, written) or self.spoken(written)

    def depths(self, zone: int, depths: Sequence[int]) -> str:
        return f"{self.place(zone)} {self.listing(f'#{self.number(n)}' for n in depths)}"

    def message(self, text: str) -> str:
        if not isinstance(text, Phrase):
            return text
        values = {name: self.code(value) for name, value in text.values.items()}
        is_condition = text.values.keys() == {"rule"}
        if is_condition and (rule := self.rule(text.values["rule"])):
            return self.say("it breaks the rule `{label}`", label=rule.removesuffix("."))
        return self.say(text.template, **values)

    def code(self, code: str) -> str:
        """Translates a piece of a rule: a whole line, or a name such as `me.hand`."""
        last = fold(code.rpartition(".")[2]) if DOTTED.fullmatch(code) else ""
        return self.lines.get(plainly(code)) or self.names.get(last, str(code))

    def number(self, number: object) -> str:
        return str(number).translate(self._digits)

    def seat(self, seat: int) -> str:
        return self.say("P{number}", number=seat + 1)

    def name(self, name: str) -> str:
        """Translates a name, or each part of a compound such as `P1.stock[wood]`."""
        if self.language == ENGLISH and not self.names:
            return name
        return "".join(map(self._simple_name, PARTS.split(name)))

    def _simple_name(self, name: str) -> str:
        if found := self.names.get(fold(name)):
            return found
        if name.removeprefix("-").isdecimal():
            return self.number(name)
        if seat := SEAT.fullmatch(name):
            return self.seat(int(seat[1]) - 1)
        board = name.rstrip("0123456789")
        if any(b.name == board and b.topology.numbered for b in self.program.boards):
            return self.names.get(fold(board), board) + self.number(name[len(board) :])
        return self._built_in.get(name, name)

    @cached_property
    def _built_in(self) -> dict[str, str]:
        values = {"none": self.say("none"), "true": self.say("true"), "false": self.say("false")}
        values |= {"flipped": self.say("flipped"), "middle": self.say("middle")}
        return values | {"score": self.say("score")}

    def spoken(self, name: str) -> str:
        """Translates a name, and writes it with spaces for its underscores."""
        return re.sub(r"_|\]?\[", " ", self.name(name)).replace("]", "")

    def action(self, name: str) -> str:
        found = self.say("skip") if name == "skip" else self.actions.get(fold(name), name)
        return found.replace("_", " ")

    def value(self, sort: Sort, value: int) -> str:
        written = spell(self.program, sort, value)
        if sort == "action" and value != NONE:
            return self.actions.get(fold(written), written)
        return self.card_name(sort, written) or self.name(written)

    def spoken_value(self, sort: Sort, value: int) -> str:
        if sort == "zone" and value != NONE:
            return self.place(value)
        if sort == "placement" and value != NONE:
            return self.place(value // POSES)  # Players see on the board how the item lies.
        name = self.card_name(sort, spell(self.program, sort, value))
        return name or super().spoken_value(sort, value)

    def shown(self, item: int) -> str:
        return self.spoken_value("item", item)

    def spoken_item(self, id: str) -> str:
        """Returns what an item is called in a sentence: its typed name, or else its id in words."""
        return self.card_names.get(id) or self.spoken(id)

    def card_name(self, sort: Sort, written: str) -> str | None:
        """Returns the typed name of an item, or of an id unless that is also a value of an enum."""
        is_id = sort == "item" or sort == "enum" and written not in self._enum_values
        return self.card_names.get(written) if is_id else None

    @cached_property
    def _enum_values(self) -> set[str]:
        parts = self.game.compiled.document.spec.components
        return {
            str(value) for values in (parts.enums.values() if parts else ()) for value in values
        }

    def card(self, id: str) -> str:
        """Returns what an item is called: its translation, or else its name, or else its id."""
        return self.card_names.get(id) or self.name(id)

    def place(self, zone: int) -> str:
        found = self.program.zones[zone]
        name = self.spoken(found.short_name)
        if found.owner is None:
            return name
        return self.say("{who}'s {zone}", who=self.seat(found.owner), zone=name)

    @cached_property
    def params(self) -> dict[str, str]:
        """The value of each param in words, by its folded name."""
        values, answers = self.game.params.items(), (self.say("no"), self.say("yes"))
        return {
            fold(name): self.spoken(answers[value] if isinstance(value, bool) else str(value))
            for name, value in values
        }

    @cached_property
    def name_reader(self) -> NameReader:
        words = [*self.program.symbols, *(zone.name for zone in self.program.zones), "none"]
        words += (f"P{seat + 1}" for seat in range(self.program.players))
        return NameReader(self.card_names, words)

    def pick(self, word: str) -> str:
        names = self.name_reader.distinct
        parts = (part.partition("@") for part in word.split(JOIN))
        return JOIN.join(
            names[id] + _one_word(self.name(at + zone))
            if id in names
            else _one_word(self.name(id + at + zone))
            for id, at, zone in parts
        )

    def move(self, move: object) -> str:
        """Returns a move as people read it, with its items called by their names.

        If a name has several words, commas show where each pick ends.
        """
        action, *written = str(move).split()
        picks = list(map(self.pick, written))
        gap = ", " if any(" " in pick for pick in picks) else " "
        return f"{_one_word(self.action(action))} {gap.join(picks)}".rstrip()

    def move_in_words(self, move: object) -> str:
        """Returns a move with one word for each pick, so that Tab can complete it."""
        action, *picks = str(move).split()
        return " ".join(map(_one_word, (self.action(action), *map(self.name, picks))))

    def read_move(self, typed: str) -> str:
        """Returns a move as the spec spells it, given one that may be typed in this language."""
        action, *picks = typed.split() or [""]
        actions, names = self._spellings
        parts = (map(names.get, map(fold, p.split(JOIN)), p.split(JOIN)) for p in picks)
        return " ".join([actions.get(fold(action), action), *map(JOIN.join, parts)])

    @cached_property
    def _spellings(self) -> tuple[dict[str, str], dict[str, str]]:
        """Maps typed words to the spec's names: first for actions, and then for picks.

        If a translation is also one of the spec's own names, the spec's meaning wins.
        """
        program, seats = self.program, range(self.program.players)
        actions = [action.name for action in program.actions]
        names = [*program.symbols, *(zone.name for zone in program.zones), "none", "true", "false"]
        names += (f"P{seat + 1}" for seat in seats)
        return (
            {fold(self.move(name)): name for name in actions} | {fold(n): n for n in actions},
            {fold(_one_word(self.name(n))): n for n in names} | {fold(n): n for n in names},
        )

    def sentence(self, sentence: Sentence, blanks: Sequence[str]) -> str:
        if (line := self.lines.get(plainly(sentence.written))) is None:
            return super().sentence(sentence, blanks)
        return fill(line, dict(zip(blanks_of(sentence.written), blanks, strict=True)))


def _one_word(words: str) -> str:
    return "_".join(words.split())


def words_from_option(game: Game, language: str) -> Words:
    """Returns the game's words in the language that `--lang` names. Raises `OptionError`."""
    known = languages(game)
    language = next((one for one in known if one.lower() == language.lower()), language)
    if language not in known:
        message = f"there are no words in `{language}`; choose from {listing(known)}"
        raise OptionError(message, "--lang")
    words = Words(game, language)
    if language != ENGLISH and not words.translated and game.name.isascii():
        note(f"{game.name} has no `text.{language}`, so its own words stay as they are")
    return words
