"""Words what is printed on the items of a kind: their texts, their images and their costs."""

from collections.abc import Container, Iterator, Mapping
from typing import NamedTuple

from interpreter.ir import NONE
from ruleset.compiler.core.lowering import sort_of
from ruleset.language.typed.cards import Printed, id_field
from ruleset.language.typed.world import Field, Kind
from ruleset.show.templates import fill
from ruleset.show.words import Words
from ruleset.spec.text.names import fold
from ruleset.spec.text.source import Text

RULES_ATTRS = ("text", "rules", "rules_text")
COST_ATTRS = ("cost", "price")


class Print(NamedTuple):
    """One item's texts. `text` is its rules, and `remarks` has its other texts, each named."""

    text: str = ""
    remarks: tuple[str, ...] = ()
    cost: tuple[str, str] | None = None  # the attr and its value, if the cost is of type `text`
    image: int | None = None  # an index into `Printer.images`


class Printer:
    """Words the items of one kind. It leaves out the attrs that are `hidden`."""

    def __init__(self, words: Words, kind: Kind, hidden: Container[str]) -> None:
        self.words, self.kind, self._hidden = words, kind, hidden
        self._ids = id_field(kind)
        cards = self._ids.printed.values()
        # The words `about` an item are its rules text, if it has none of its own.
        about, symbols = words.glossary.about, words.program.symbols
        ids = (id for id in self._ids.values if fold(symbols[id]) != fold(kind.name))
        self._about = {id: about[fold(symbols[id])] for id in ids if fold(symbols[id]) in about}
        self.is_printed = bool(self._about) or any(c.name or c.texts or c.images for c in cards)
        images = {self._file(image): image for card in cards if (image := self._image(card))}
        self.images = list(images.values())
        self._image_numbers = {file: number for number, file in enumerate(images)}
        # What an action pays is a cost too, whatever the spec calls it.
        actions = words.game.compiled.document.spec.actions.values()
        prices = (
            price for action in actions for price in action.pay.values() if isinstance(price, Text)
        )
        self.costs = {*COST_ATTRS, *(fold(price.rpartition(".")[2].strip()) for price in prices)}
        self.has_cost = not (kind.outlines or self.costs.isdisjoint(kind.fields))
        self._rules = self._rules_attr()

    def _rules_attr(self) -> str | None:
        """Returns the attr that has a usual name for rules, or else the one with the most text."""
        lengths: dict[str, int] = {}
        for card in self._ids.printed.values():
            for attr, text in self._texts(card):
                lengths[attr] = lengths.get(attr, 0) + len(text)
        attrs = (attr for attr in lengths if attr not in self.costs)
        return max(attrs, key=lambda a: (a.lower() in RULES_ATTRS, lengths[a]), default=None)

    def _texts(self, card: Printed) -> Iterator[tuple[str, Text]]:
        for attr, text in card.texts.items():
            if fold(attr) not in self._hidden and attr != "name":
                yield fold(attr), text

    def _image(self, card: Printed) -> Text | None:
        return next((v for attr, v in card.images.items() if fold(attr) not in self._hidden), None)

    @staticmethod
    def _file(image: Text) -> tuple[str, str]:
        return image.source.file, str(image)

    def print(self, item: int, stats: Mapping[str, str]) -> Print:
        """Returns an item's texts, with its attrs, its `stats` and the params in their blanks."""
        words = self.words
        id = self._ids.values[item - self._ids.first]
        card = self._ids.printed.get(id, Printed())
        written = dict(self._texts(card))
        if id in self._about:
            written.setdefault(self._rules or "", self._about[id])
        texts = {attr: words.line(text).strip() for attr, text in written.items()}
        if any("{" in text or "}" in text for text in texts.values()):
            own = {**self._attrs(item), **stats}
            values = {**words.params, **own, **{f"it.{key}": value for key, value in own.items()}}
            texts = {attr: fill(text, values) for attr, text in texts.items()}
        rules = texts.pop(self._rules or "", "")
        cost = next(((attr, texts.pop(attr)) for attr in list(texts) if attr in self.costs), None)
        remarks = tuple(f"{words.spoken(attr)}: {text}" for attr, text in texts.items())
        image = self._image(card)
        return Print(
            rules, remarks, cost, self._image_numbers[self._file(image)] if image else None
        )

    def _attrs(self, item: int) -> dict[str, str]:
        fields = self.kind.fields.items()
        values = {key: self._attr(f, item) for key, f in fields if not (f.changes or f.scripts)}
        return {"name": values["id"], **values}

    def _attr(self, field: Field, item: int) -> str:
        words, sort = self.words, sort_of(field.type)
        start = (item - field.first) * field.width
        values = field.values[start : start + field.width]
        if not field.keys:
            return words.spoken_value(sort, values[0]) if values else ""
        pairs = zip(map(words.spoken, field.keys.names), values, strict=True)
        return words.listing(
            key if sort == "bool" else f"{words.spoken_value(sort, value)} {key}"
            for key, value in pairs
            if value not in (NONE, 0)
        )
