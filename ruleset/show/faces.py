"""Works out how an item, a cell or the table looks now, from its style and its values."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import islice
from typing import Any, NamedTuple

from interpreter.decode.views import Viewer, spell
from interpreter.errors import Fault
from interpreter.ir import NONE
from interpreter.ir.program import Sort
from ruleset.compiler.core.lowering import sort_of
from ruleset.language.analysis.summaries import Summaries
from ruleset.language.typed import nodes as tree
from ruleset.language.typed.cards import SetField
from ruleset.language.typed.world import Board, Field, Kind
from ruleset.show import paint
from ruleset.show.printing import Print, Printer
from ruleset.show.stats import ShownStat, StatReader, keeper
from ruleset.show.styles import Caption, Layer, StyleChecker, nodes_outside_stats
from ruleset.show.templates import blanks_of, fill, plainly
from ruleset.show.words import Words
from ruleset.spec.text.names import fold

BUILT_IN = ("id", "owner", "row", "column", "position")
ID_PART = re.compile(r"\d+|[^\W\d_]+")
REMEMBERED = 20_000


class Face(NamedTuple):
    """How one thing looks now.

    `facts` are the attrs and vars that the style does not show. `title` says those, the style's
    captions and the stats in words. Only an item of a kind that is laid out in full has `costs`,
    which are then left out of its facts and its stats.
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
    costs: tuple[ShownStat, ...] = ()
    stats: tuple[ShownStat, ...] = ()
    text: str = ""
    remarks: tuple[str, ...] = ()
    image: int | None = None  # an index into the stylist's `images`
    terms: tuple[str, ...] = ()  # the keys of `words.about` that explain it

    @property
    def values(self) -> list[str]:
        """The costs, facts and stats in words."""
        return [*map(str, self.costs), *self.facts, *map(str, self.stats)]


class _Fact(NamedTuple):
    """One attr or var in words, such as `height 3`, and where there is no room for that, `3`."""

    text: str
    brief: str


class Stylist:
    """Evaluates the style of one kind of item, one board, or the table.

    The thing that is being styled is called the holder, since it holds the attrs and vars.
    """

    def __init__(
        self,
        words: Words,
        checked: StyleChecker,
        layers: list[Layer],
        hidden: set[str],
        stats: StatReader | None,
    ) -> None:
        self.words, self.layers, self.stats, self._hidden = words, layers, stats, hidden
        kind = checked.subject if isinstance(checked.subject, Kind) else None
        self.printer = Printer(words, kind, hidden) if kind else None
        # Such an item is laid out as a printed card is, with a place for its cost and its text.
        self.is_full = bool(
            self.printer and (self.printer.is_printed or self.printer.has_cost or stats)
        )
        self.images = [*(self.printer.images if self.printer else ())]
        self.images += (layer.image for layer in layers if layer.image)
        self._subject, game = checked.subject, words.game
        self._formulas = [node for layer in layers for node in layer.formulas]
        self._private = [node in checked.for_holder_only for node in self._formulas]
        self._of_items = checked.it.type.kind == "item"
        self._machine = game.compiled.machine
        self._snippet = None
        if self._formulas:
            variables = checked.it, tree.ME, checked.holder
            functions = game.compiled.compiler.formulas(variables, self._formulas)
            self._snippet = self._machine.load_snippet(functions)
        left_out = {*BUILT_IN, *hidden, *(["spares"] if kind and kind.spares is not None else ())}
        if isinstance(checked.subject, Board) and checked.subject.per_player:
            left_out.add("player")
        fields = (f for key, f in checked.fields.items() if key not in left_out)
        # The vars that the engine keeps, such as how a tile lies, are drawn and not told.
        self.fields = [field for field in fields if not (field.lasting or field.read_only)]
        signs = (node for layer in layers if layer.is_sign for node in layer.formulas)
        used = list(nodes_outside_stats(*signs))
        # What a picture or a caption shows is not repeated. A colour alone does not count.
        self._shown = {node.field for node in used if isinstance(node, tree.Read)}
        all_stats = checked.checker.abilities.stats
        self._shown_stats = {
            fold(all_stats[node.stat].name) for node in used if isinstance(node, tree.StatValue)
        }
        self._in_name = {field for field in self.fields if self._is_in_every_id(field)}
        stored = dict(zip(game.compiled.rules.world.vars, game.program.vars, strict=True))
        self._vars = [
            ((stored[f].values.base or 0) - f.first * f.width, f.width, f.type.kind == "item")
            for f in self.fields
            if f.changes
        ]
        # Most styles read only the holder's own values. A face can then be cached by those values.
        self._local = not stats and all(
            self._is_local(node, checked.it) for node in tree.walk(*self._formulas)
        )
        self._known: dict[tuple[int, tuple[int, ...]], Face] = {}
        self._made = lru_cache(REMEMBERED)(self._make)

    def _is_in_every_id(self, field: Field) -> bool:
        """Whether each item's id already has the value, as `clubs10` has its suit and rank."""
        if field.scope != "item" or field.changes or field.keys or field.scripts:
            return False
        program, sort, names = self.words.program, sort_of(field.type), self.words.card_names
        return all(
            value == NONE
            or spell(program, sort, value)
            in ID_PART.findall(names.get(id := program.items[item].id, id))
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
        stats = self.stats.read(viewer, holders) if self.stats else [()] * len(holders)
        faces = [self._made(*key, *now) for key, *now in zip(keys, results, stats, strict=True)]
        if self._local and len(self._known) < REMEMBERED:
            self._known.update(zip(keys, faces, strict=True))
        return faces

    def on_paper(self, holders: Sequence[int]) -> list[Face]:
        """Returns each holder's face as it is before play, without what changes in play."""
        viewer = Viewer(self.words.program, self.words.program.initial, None)
        stats = (
            self.stats.read(viewer, holders, as_bases=True) if self.stats else [()] * len(holders)
        )
        found = zip(holders, self._results(viewer, holders), stats, strict=True)
        return [
            self._make(it, self._var_values(viewer, it), results, own, True)
            for it, results, own in found
        ]

    def changing_flags(self) -> Iterator[tuple[Field, int | None]]:
        """Yields each var that is true or false, with the index of the layer that shows it."""
        cases = {
            layer.when.field: number
            for number, layer in enumerate(self.layers)
            if isinstance(layer.when, tree.Read)
        }
        for field in self.fields:
            if field.changes and field.type.kind == "bool" and not field.keys:
                yield field, cases.get(field)

    @cached_property
    def _changing_captions(self) -> set[tuple[int, str]]:
        summaries = Summaries(through_calls=True)
        return {
            (number, key)
            for number, layer in enumerate(self.layers)
            for key, caption in layer.captions.items()
            if not all(summaries.of(blank).is_static for blank in caption.blanks)
        }

    def as_printed(self, item: int) -> Face:
        """Returns an item's attrs and texts, which are the same in every position."""
        assert self.printer
        fixed = (field for field in self.fields if not (field.changes or field in self._in_name))
        facts = dict(self._facts((field, _fixed_values(field, item)) for field in fixed))
        text, remarks, _, image = printed = self.printer.print(item, {})
        costs = self._take_costs(facts, [], printed)
        shown = tuple(fact.text for fact in facts.values())
        return Face(facts=shown, costs=costs, text=text, remarks=remarks, image=image)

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
        if self._of_items and (player := keeper(viewer, it)) != NONE:
            return player
        return viewer.seat or 0

    def _make(
        self,
        holder: int,
        values: tuple[int, ...],
        results: tuple[int, ...],
        present: tuple[ShownStat, ...],
        on_paper: bool = False,
    ) -> Face:
        found = self._default_paint(holder, iter(values))
        stream, pictures, cases = iter(results), [], []
        names = self._names(holder, iter(values), present)
        for number, layer in enumerate(self.layers):
            applies = layer.when is None or next(stream) not in (0, NONE)
            captions = {key: self._caption(one, stream) for key, one in layer.captions.items()}
            if on_paper:
                captions = {
                    k: v for k, v in captions.items() if (number, k) not in self._changing_captions
                }
            if applies:
                found |= layer.paint | captions
                if layer.picture:
                    pictures.append(number)
                if layer.image:
                    found["image"] = self.images.index(layer.image)
                names.append(layer.name or "")
                if layer.name and layer.is_sign:
                    cases.append(self.words.spoken(layer.name))
        # A stat takes the place of an attr that has its name.
        replaced = self.stats.source.stats if self.stats else ()
        own = (
            pair
            for pair in self._values(holder, iter(values))
            if not (on_paper and pair[0].changes)
        )
        facts = dict(self._facts(pair for pair in own if fold(pair[0].name) not in replaced))
        stats = [stat for stat in present if stat.key not in self._hidden]
        said = (found.get("label"), found.get("note"), *(fact.text for fact in facts.values()))
        said += tuple(map(str, stats))
        said += tuple(case for case in cases if not any(case in (one or "") for one in said))
        shown = self._shown if "label" in found else self._shown | self._in_name
        if "colour" in found:
            found["ink"] = paint.ink(found["colour"])
        stats = [stat for stat in stats if stat.change or not self._repeats(stat, facts, holder)]
        facts = {field: fact for field, fact in facts.items() if field not in shown}
        if self.printer and self.is_full:
            single = {stat.key: stat.value for stat in present if self._is_single(stat)}
            printed = self.printer.print(holder, single)
            found |= {"text": printed.text, "remarks": printed.remarks}
            found |= {} if printed.image is None else {"image": printed.image}
            found["costs"] = self._take_costs(facts, stats, printed)
        own_id = self._of_items and fold(self.words.program.items[holder].id)  # its text is on it
        unshown, about = facts.values(), self.words.glossary.about
        return Face(
            self.words.listing(dict.fromkeys(filter(None, said))),
            tuple(fact.text for fact in unshown),
            tuple(fact.brief for fact in unshown if fact.brief),
            tuple(pictures),
            stats=tuple(stats),
            terms=tuple(
                key for key in dict.fromkeys(map(plainly, names)) if key in about and key != own_id
            ),
            **found,
        )

    def _names(self, holder: int, changing: Iterator[int], stats: Sequence[ShownStat]) -> list[str]:
        """Returns a cell's name, and the names of the attrs, values and stats of a holder."""
        program = self.words.program
        names = [program.zones[holder].short_name] if isinstance(self._subject, Board) else []
        for field, own in self._values(holder, changing) if self.words.glossary.about else ():
            if field.keys and field.type.kind == "bool":
                names += (key for key, has in zip(field.keys.names, own, strict=True) if has)
            elif field.type.kind == "enum" and own[0] != NONE:
                names += [field.name, program.symbols[own[0]]]
            elif any(value not in (NONE, 0) for value in own):
                names.append(field.name)
        return [*names, *(stat.key for stat in stats)]

    def _is_single(self, stat: ShownStat) -> bool:
        """Whether the stat is one value that can fill a blank, and not a table or a condition."""
        shape = self.stats and self.stats.source.stats[stat.key].shape
        return bool(stat.value and shape and not shape.keys)

    def _repeats(self, stat: ShownStat, facts: dict[Field, _Fact], holder: int) -> bool:
        """Whether a caption shows the stat, or it is a keyword that one of the sets lists."""
        sets = (field for field in facts if isinstance(field, SetField))
        return stat.key in self._shown_stats or any(
            has and not stat.value and fold(name) == stat.key
            for field in sets
            if field.keys
            for name, has in zip(field.keys.names, _fixed_values(field, holder), strict=True)
        )

    def _take_costs(
        self, facts: dict[Field, _Fact], stats: list[ShownStat], printed: Print
    ) -> tuple[ShownStat, ...]:
        """Removes the costs from the facts and the stats, and returns them."""
        assert self.printer
        keys, words = self.printer.costs, self.words
        costs = [stat for stat in stats if stat.key in keys]
        stats[:] = [stat for stat in stats if stat.key not in keys]
        for field in [field for field in facts if fold(field.name) in keys]:
            name, text = words.spoken(field.name), facts.pop(field).text
            costs.append(ShownStat(fold(field.name), name, text.removeprefix(name).lstrip(": ")))
        if printed.cost:
            costs.append(ShownStat(printed.cost[0], words.spoken(printed.cost[0]), printed.cost[1]))
        return tuple(costs)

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
            fixed = _fixed_values(field, holder)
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
        return "" if value == NONE else self.words.spoken_value(sort, value)

    def _facts(self, values: Iterator[tuple[Field, list[int]]]) -> Iterator[tuple[Field, _Fact]]:
        """Words attrs and vars. An effect or a formula is code, which players never see."""
        words = self.words
        for field, own in (pair for pair in values if not pair[0].scripts):
            name, sort = words.spoken(field.name), sort_of(field.type)
            if field.keys:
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


def _fixed_values(field: Field, holder: int) -> list[int]:
    start = (holder - field.first) * field.width
    return field.values[start : start + field.width]
