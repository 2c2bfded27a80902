"""Works out how an item, a cell or the table looks now, from its style and its values."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

from interpreter.decode.views import Viewer, spell
from interpreter.errors import Fault
from interpreter.ir import NONE
from interpreter.ir.program import Sort
from ruleset.compiler.core.lowering import sort_of
from ruleset.language.typed import nodes as tree
from ruleset.language.typed.world import Field
from ruleset.show import paint
from ruleset.show.styles import Caption, Layer, StyleChecker
from ruleset.show.templates import blanks_of, fill
from ruleset.show.words import Words

BUILT_IN = ("id", "owner", "row", "column", "position")
ID_PART = re.compile(r"\d+|[^\W\d_]+")
REMEMBERED = 20_000


class Face(NamedTuple):
    """How one thing looks now.

    `facts` are the attrs and vars that the style does not show. `title` says everything in words.
    """

    title: str = ""
    facts: tuple[str, ...] = ()
    brief_facts: tuple[str, ...] = ()  # the same without their names, and without flags
    pictures: tuple[int, ...] = ()  # the indexes of the layers that apply and have a picture
    colour: tuple[str, ...] = ()
    ink: str = ""
    frame: str = ""
    tint: str = ""
    symbol: str = ""
    label: str | None = None
    note: str = ""


class _Fact(NamedTuple):
    """One attr or var in words, such as `height 3`, and where there is no room for that, `3`."""

    text: str
    brief: str


class Stylist:
    """Evaluates the style of one kind of item, one board, or the table.

    The thing that is being styled is called the holder, since it holds the attrs and vars.
    """

    def __init__(
        self, words: Words, checked: StyleChecker, layers: list[Layer], hidden: set[str]
    ) -> None:
        self.words, self.layers = words, layers
        game = words.game
        self._formulas = [node for layer in layers for node in layer.formulas]
        self._private = [node in checked.for_holder_only for node in self._formulas]
        self._of_items = checked.it.type.kind == "item"
        self._machine = game.compiled.machine
        self._snippet = None
        if self._formulas:
            variables = checked.it, tree.ME, checked.holder
            functions = game.compiled.compiler.formulas(variables, self._formulas)
            self._snippet = self._machine.load_snippet(functions)
        fields = {key: f for key, f in checked.fields.items() if key not in (*BUILT_IN, *hidden)}
        self.fields = list(fields.values())
        self._shown = self._shown_fields()
        self._in_name = {field for field in self.fields if self._is_in_every_id(field)}
        stored = dict(zip(game.compiled.rules.world.vars, game.program.vars, strict=True))
        self._vars = [
            ((stored[f].values.base or 0) - f.first * f.width, f.width, f.type.kind == "item")
            for f in self.fields
            if f.changes
        ]
        # Most styles read only the holder's own values. A face can then be cached by those values.
        self._local = all(self._is_local(n, checked.it) for n in tree.walk(*self._formulas))
        self._known: dict[tuple[int, tuple[int, ...]], Face] = {}
        self._made = lru_cache(REMEMBERED)(self._make)

    def _shown_fields(self) -> set[Field]:
        """Returns the fields that a picture or a caption shows. A colour alone does not count."""
        signs = (layer.formulas for layer in self.layers if layer.is_sign)
        nodes = tree.walk(*(node for formulas in signs for node in formulas))
        return {node.field for node in nodes if isinstance(node, tree.Read)}

    def _is_in_every_id(self, field: Field) -> bool:
        """Whether each item's id already has the value, as `clubs10` has its suit and rank."""
        if field.scope != "item" or field.changes or field.keys or field.scripts:
            return False
        program, sort = self.words.program, sort_of(field.type)
        return all(
            value == NONE or spell(program, sort, value) in ID_PART.findall(program.items[item].id)
            for item, value in enumerate(field.values, field.first)
        )

    def _is_local(self, node: tree.Expr | tree.Stmt, it: tree.Variable) -> bool:
        """Whether the node reads nothing from the state but the shown vars of `it`."""
        match node:
            case tree.Read() if node.field.changes:
                own = isinstance(node.holder, tree.Use) and node.holder.variable is it
                return own and node.field in self.fields and node.type.kind != "item"
            case tree.Apply():
                return not node.record.reads
            case tree.Use():
                return node.variable is not tree.ME
        return isinstance(node, tree.Const | tree.Constants | tree.Read | tree.Inline | tree.Call)

    def faces(self, viewer: Viewer, holders: Sequence[int]) -> list[Face]:
        """Returns each holder's face. The caller must pass only items that the viewer can see."""
        keys = [(holder, self._var_values(viewer, holder)) for holder in holders]
        if self._local and all(key in self._known for key in keys):
            return [self._known[key] for key in keys]
        results = self._results(viewer, holders)
        faces = [self._made(*key, result) for key, result in zip(keys, results, strict=True)]
        if self._local and len(self._known) < REMEMBERED:
            self._known.update(zip(keys, faces, strict=True))
        return faces

    def _var_values(self, viewer: Viewer, holder: int) -> tuple[int, ...]:
        values: list[int] = []
        for start, width, is_item in self._vars:
            own = viewer.slots[start + holder * width : start + (holder + 1) * width]
            values += (
                (v if v != NONE and viewer.knows(v) else NONE for v in own) if is_item else own
            )
        return tuple(values)

    def _results(self, viewer: Viewer, holders: Sequence[int]) -> list[tuple[int, ...]]:
        """Runs the formulas for each holder. A result that the viewer may not see is `NONE`."""
        if self._snippet is None:
            return [()] * len(holders)
        calls = [(it, viewer.seat or 0, self._player_with(viewer, it)) for it in holders]
        try:
            results = self._machine.run_for_each(self._snippet, viewer.slots, calls)
        except Fault:
            return [(NONE,) * len(self._formulas)] * len(holders)
        return [
            values
            if viewer.seat in (None, player) or not any(self._private)
            else tuple(NONE if hide else v for v, hide in zip(values, self._private, strict=True))
            for values, (*_, player) in zip(results, calls, strict=True)
        ]

    def _player_with(self, viewer: Viewer, it: int) -> int:
        """Returns whose zone an item is in, or else its owner, or else the viewer's seat."""
        if self._of_items:
            program = viewer.program
            keeper = program.zones[program.read(viewer.slots, "zone", it)].owner
            player = program.read(viewer.slots, "owner", it) if keeper is None else keeper
            if player != NONE:
                return player
        return viewer.seat or 0

    def _make(self, holder: int, values: tuple[int, ...], results: tuple[int, ...]) -> Face:
        found = self._default_paint(holder, iter(values))
        stream, pictures, cases = iter(results), [], []
        for number, layer in enumerate(self.layers):
            applies = layer.when is None or next(stream) not in (0, NONE)
            captions = {key: self._caption(one, stream) for key, one in layer.captions.items()}
            if applies:
                found |= layer.paint | captions
                if layer.picture:
                    pictures.append(number)
                if layer.name and layer.is_sign:
                    cases.append(self.words.spoken(layer.name))
        facts = dict(self._facts(holder, iter(values)))
        said = (found.get("label"), found.get("note"), *(fact.text for fact in facts.values()))
        said += tuple(case for case in cases if not any(case in (one or "") for one in said))
        shown = self._shown if "label" in found else self._shown | self._in_name
        if "colour" in found:
            found["ink"] = paint.ink(found["colour"])
        unshown = [fact for field, fact in facts.items() if field not in shown]
        return Face(
            self.words.listing(dict.fromkeys(filter(None, said))),
            tuple(fact.text for fact in unshown),
            tuple(fact.brief for fact in unshown if fact.brief),
            tuple(pictures),
            **found,
        )

    def _default_paint(self, holder: int, changing: Iterator[int]) -> dict[str, Any]:
        """Colours a thing that has no style: a cell by a true flag, and an item by its suit."""
        found: dict[str, Any] = {}
        for number, (field, own) in enumerate(self._values(holder, changing)):
            if self.layers or field.keys or own[0] == NONE:
                continue
            if field.scope == "cell" and field.type.kind == "bool" and own[0]:
                found["colour"] = (paint.PALE[number % len(paint.PALE)],)
            elif field.scope == "item" and field.type.kind == "enum":
                place = sorted(field.type.values).index(own[0])
                found.setdefault("tint", paint.SUITS[place % len(paint.SUITS)])
        return found

    def _values(self, holder: int, changing: Iterator[int]) -> Iterator[tuple[Field, list[int]]]:
        for field in self.fields:
            start = (holder - field.first) * field.width
            fixed = field.values[start : start + field.width]
            yield field, list(islice(changing, field.width)) if field.changes else fixed

    def _caption(self, caption: Caption, stream: Iterator[int]) -> str:
        """Fills in a caption.

        A blank that is `none` is empty, and if all are, so is the caption.
        """
        words = self.words
        values = [self._value_text(sort_of(blank.type), next(stream)) for blank in caption.blanks]
        if values and not any(values):
            return ""
        line = fill(
            words.line(caption.line), dict(zip(blanks_of(caption.line), values, strict=True))
        )
        return " ".join(line.split())

    def _value_text(self, sort: Sort, value: int) -> str:
        return "" if value == NONE else self.words.value(sort, value).replace("_", " ")

    def _facts(self, holder: int, changing: Iterator[int]) -> Iterator[tuple[Field, _Fact]]:
        words = self.words
        for field, own in self._values(holder, changing):
            name, sort = words.spoken(field.name), sort_of(field.type)
            if field.scripts and own[0] != NONE:
                body = field.scripts.codes[own[0]].define.body
                code = "; ".join(statement.span.whole.strip() for statement in body)
                yield field, _Fact(text := f"{name}: {code}", text)
            elif field.keys:
                pairs = zip(map(words.spoken, field.keys.names), own, strict=True)
                entries = [self._fact(key, sort, v).text for key, v in pairs if v not in (NONE, 0)]
                if entries:
                    yield field, _Fact(text := f"{name}: {words.listing(entries)}", text)
            elif own[0] != NONE and (
                own[0] or sort != "bool" and (sort != "int" or not field.changes)
            ):
                yield field, self._fact(name, sort, own[0])

    def _fact(self, name: str, sort: Sort, value: int) -> _Fact:
        if sort == "bool":
            return _Fact(name, "")
        text = self._value_text(sort, value)
        return _Fact(f"{name} {text}", text)
