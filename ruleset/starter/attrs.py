"""Guesses at the attr that each column gives, and at its type."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal

from interpreter.ir import LARGEST
from interpreter.ir.topology import DIRECTIONS
from ruleset.language.declare.variables import MAX_ENTRIES
from ruleset.language.resolve import built_ins
from ruleset.language.syntax.syntax_errors import WORDS
from ruleset.language.typed.world import MAX_ITEMS
from ruleset.spec.load.files import IMAGES
from ruleset.spec.parse.sheets import cells
from ruleset.spec.parse.sheets.headers import are_counts
from ruleset.spec.text.attr_types import CODE_TYPES, PRINTED_TYPES
from ruleset.spec.text.ids import KEYWORDS, id_from, loose
from ruleset.spec.text.names import BOOLEANS, NAME, fold
from ruleset.spec.text.source import Text
from ruleset.starter import vocabulary
from ruleset.starter.outline import Label, Outline

KIND = "card"
MOST_VALUES = 60  # in an enum
MOST_MEMBERS = 300  # in the enum of a set
MOST_UNITS = 12  # in a cost
LONGEST_ATTR = 30
OWN_KEYS = ("id", "name", "copies", "start", "each", "owner", "cell", *CODE_TYPES[2:])
TYPE_WORDS = (KIND, "player", *built_ins.TYPES, *CODE_TYPES, *PRINTED_TYPES)
# A value with one of these names would be refused, or would hide a name that rules often need.
LANGUAGE = frozenset((*KEYWORDS, *WORDS, *BOOLEANS, *built_ins.NAMES, "it", "end", "null")) - set(
    DIRECTIONS
)
WORDY = re.compile(r"[^\W\d][^.!?:;=<>{}()\[\]\n]*")

Form = Literal["int", "bool", "enum", "set", "cost", "card", "text", "image"]


@dataclass
class Guess:
    """One column, as an attr."""

    label: Label
    cells: list[Text]
    attr: str = ""
    form: Form = "text"
    values: tuple[str, ...] = ()  # of its enum
    enum: str = ""
    remark: str = ""  # why it is `text`, if a designer might expect otherwise
    doubt: str = ""  # why it is not the copies, although its heading says so

    @property
    def type(self) -> str:
        enum = self.enum
        return {"enum": enum, "set": f"set of {enum}", "cost": f"int per {enum}"}.get(
            self.form, self.form
        )

    def make_text(self, remark: str = "") -> None:
        self.form, self.values, self.enum, self.remark = "text", (), "", remark


@dataclass
class Columns:
    attrs: list[Guess]
    id: Label | None
    copies: Label | None
    ids: list[str]  # of each row, before any are numbered
    counts: list[int]  # the copies of each row


def free_name(wanted: str, taken: Iterable[str], ending: str = "") -> str:
    """Returns the name, or else the name with the ending, or else with a number."""
    taken = set(map(fold, taken))
    names = (wanted, wanted + ending, *(f"{wanted}_{n}" for n in range(2, len(taken) + 3)))
    return next(name for name in names if fold(name) not in taken)


def guess_columns(outline: Outline, is_image: Callable[[Text], bool]) -> Columns:
    """`is_image` says whether a cell is the path of an image that the spec can read."""
    cards = outline.cards
    guesses = [
        Guess(label, [card.cells[label] for card in cards if label in card.cells])
        for label in outline.labels
        if label != outline.name
    ]
    id = next((one.label for one in guesses if outline.name and _are_ids(one, len(cards))), None)
    copies = _copies_column(guesses, len(cards))
    counts = [
        int(cells.count_in(card.cells.get(copies, "1")) or 0) if copies else 1 for card in cards
    ]
    names = [card.cells.get(outline.name, "") if outline.name else "" for card in cards]
    ids = [
        id_from(card.cells[id] if id else name, KIND) if id or name else f"{KIND}_{number}"
        for number, (card, name) in enumerate(zip(cards, names, strict=True), 1)
    ]
    attrs = [one for one in guesses if one.label not in (id, copies) and not _is_aside(one)]
    taken, known = list(OWN_KEYS), set(map(loose, filter(None, names)))
    for guess in attrs:
        guess.attr = free_name(_attr_name(guess.label), taken)
        taken += [guess.attr]
        own = [
            loose(name)
            for card, name in zip(cards, names, strict=True)
            if guess.label in card.cells
        ]
        _guess_type(guess, known, own, is_image)
        if len(guess.values) * sum(counts) > MAX_ENTRIES and guess.form != "enum":
            guess.make_text("it has too many different values")
        if guess.form == "text" and loose(guess.label.title) == "abilities":
            guess.remark = "if this is code, remove this attr and its column, and add `active`"
    return Columns(attrs, id, copies, ids, counts)


def name_enums(attrs: list[Guess], ids: list[str], own_names: Iterable[str]) -> None:
    """Names each enum, and keeps its values clear of the language's words and of `own_names`."""
    avoided = {*LANGUAGE, *own_names}
    for guess in attrs:
        guess.values = tuple(f"{v}_" if v in avoided else v for v in guess.values)
    taken = {*avoided, *TYPE_WORDS, *ids, *(value for guess in attrs for value in guess.values)}
    for guess in (guess for guess in attrs if guess.values):
        wanted = "resource" if guess.form == "cost" else guess.attr.rstrip("_")
        guess.enum = free_name(wanted, taken, "_kind")
        taken.add(guess.enum)


def _are_ids(guess: Guess, rows: int) -> bool:
    """Ids that are words are the designer's own. Codes would make moves hard to read."""
    words = {cell for cell in guess.cells if NAME.fullmatch(cell) and not re.search(r"\d\d", cell)}
    return guess.label.written.lower() == "id" and len(words) == rows


def _copies_column(guesses: list[Guess], rows: int) -> Label | None:
    by_title = {guess.label.key: guess for guess in reversed(guesses)}
    for title in (*vocabulary.COPIES, *vocabulary.PERHAPS_COPIES):
        if not (guess := by_title.get(title)) or not guess.cells:
            continue
        counts = [cells.count_in(cell) for cell in guess.cells]
        total = sum(int(count) for count in counts if count) + rows - len(counts)
        if None in counts or not 0 < total <= MAX_ITEMS:
            cause = "a cell is not a count" if None in counts else f"they add up to {total:,}"
            guess.doubt = f"`{guess.label.title}` is not read as the copies, since {cause}."
        elif title in vocabulary.COPIES or are_counts(guess.cells):
            return guess.label
    return None


def _is_aside(guess: Guess) -> bool:
    """A heading such as `#` or `# notes` sets its column aside, but `# of players` does not."""
    title = guess.label.title
    is_note = not guess.label.key or not guess.label.words.isdisjoint(vocabulary.PROSE)
    return title.startswith("#") and is_note or not (title or guess.cells)


def _attr_name(label: Label) -> str:
    name = label.key
    name = name if len(name) <= LONGEST_ATTR else name[: LONGEST_ATTR + 1].rpartition("_")[0]
    if label.title.startswith("#"):
        name = f"number_{name}"
    elif label.title.endswith("#"):
        name = f"{name}_number"
    if not name:
        return loose(label.written) if label.written != label.title else "column"
    if name in OWN_KEYS or name in KEYWORDS - {"players"} or name in ("null", *WORDS):
        return f"{KIND}_{name}"
    return name if NAME.fullmatch(name) else f"column_{name}"


def _guess_type(
    guess: Guess, names: set[str], own_names: list[str], is_image: Callable[[Text], bool]
) -> None:
    texts, words = guess.cells, guess.label.words
    numbers = [cells.whole_number(cell) if len(cell) < 15 else None for cell in texts]
    is_category = not words.isdisjoint(vocabulary.CATEGORIES)
    if not texts:
        guess.remark = "the column is empty"
    elif any(map(cells.fault_in, texts)):
        guess.remark = "a formula in this column has no value"
    elif all(number and abs(int(number)) <= LARGEST for number in numbers):
        guess.form = "int"
    elif all(map(cells.tick, texts)):
        guess.form = "bool"
    elif all(cell.lower().endswith(IMAGES) for cell in texts):
        guess.form = "image" if all(map(is_image, texts)) else "text"
        guess.remark = "make it `image` once the files are in the project" * (guess.form == "text")
    elif not words.isdisjoint(vocabulary.PROSE):
        return
    elif not is_category and _are_cards(texts, names, own_names):
        guess.form = "card"
    elif units := _units(texts, not words.isdisjoint(vocabulary.COSTS)):
        guess.form, guess.values = "cost", units
    elif any(numbers):
        odd = next((cell for cell, n in zip(texts, numbers, strict=True) if not n), texts[0])
        if sum(map(bool, numbers)) >= len(texts) / 3:
            guess.remark = f"`{odd.words[:20]}`, in {_address(odd)}, is not a plain whole number"
    elif members := _members(texts, is_category):
        guess.form, guess.values = "set", members
    elif values := _values(texts, is_category, MOST_VALUES):
        guess.form, guess.values = "enum", values


def _address(cell: Text) -> str:
    return str(cell.diagnostic("", "").cell)


def _are_cards(texts: list[Text], names: set[str], own_names: list[str]) -> bool:
    written = list(map(loose, texts))
    itself = sum(a == b for a, b in zip(written, own_names, strict=True))
    return set(written) <= names and itself <= len(written) / 4


def _values(texts: Iterable[str], is_category: bool, most: int) -> tuple[str, ...]:
    """Returns the values of an enum, if the cells are a few short phrases that come again."""
    texts, spellings = list(texts), dict[str, str]()
    for text in dict.fromkeys(texts):
        value, letters = loose(text), re.sub(r"[\s_'’-]", "", fold(text)).casefold()
        is_short = len(text) <= 30 and len(text.split()) <= 3
        if not (is_short and WORDY.fullmatch(text) and NAME.fullmatch(value)):
            return ()
        # `A+` and `A-` would be one value.
        if spellings.setdefault(value, letters) != letters or text[-1] in "+-*":
            return ()
    repeats = len(spellings) <= 0.6 * len(texts)
    return tuple(spellings) if len(spellings) <= most and (repeats or is_category) else ()


def _members(texts: list[Text], is_category: bool) -> tuple[str, ...]:
    """Returns the values of a set, if some cells have several."""
    split = [[cell[start:end] for start, end in cells.set_pieces(cell)] for cell in texts]
    if not any(len(pieces) > 1 for pieces in split):
        return ()
    pieces = [piece.strip("[]'\" ") for some in split for piece in some]
    # In a type line such as `Legendary Creature — Elf Druid`, each word is a value.
    if any(" — " in cell for cell in texts):
        pieces = [word for piece in pieces for word in piece.split()]
    return _values(filter(None, pieces), is_category, MOST_MEMBERS)


def _units(texts: list[Text], is_cost: bool) -> tuple[str, ...]:
    """Returns the resources, if every cell is a cost that can be read in only one way."""
    units: dict[str, str] = {}
    has_amounts = has_several = False
    for cell in texts:
        if cell == "0" or loose(cell) in ("free", "none"):
            continue
        if not (terms := cells.cost_terms(cell)):
            return ()
        for amount, unit, *_ in terms:
            is_run = len(unit) > 1 and unit.isupper()
            if is_run and amount and len(terms) == 1 or len(unit) > 15:
                return ()  # `2WW` may be 2 of anything and 2 W.
            has_amounts |= bool(amount) or is_run and len(set(unit)) < len(unit)
            for one in unit if is_run and not amount else [unit or cells.GENERIC]:
                units.setdefault(loose(one), one.upper() if len(one) == 1 else loose(one))
        has_several |= len(terms) > 1 and cell[0] in "0123456789{"
    singular = [
        v for k, v in units.items() if not (len(k) > 3 and k[-1] == "s" and k[:-1] in units)
    ]
    is_likely = has_amounts and (is_cost or has_several and len(singular) <= len(texts))
    return tuple(singular) if is_likely and len(singular) <= MOST_UNITS else ()
