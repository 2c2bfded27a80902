"""Checks the style of a kind of item, a board's cells or the table."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, Literal, NamedTuple

from ruleset.diagnostics import unknown_name
from ruleset.diagnostics.codes import Code
from ruleset.language.analysis.tracing import Hidden, Tracer, Value
from ruleset.language.check import coerce
from ruleset.language.check.actions import Checker
from ruleset.language.syntax.parser import split_blanks
from ruleset.language.typed import nodes
from ruleset.language.typed.nodes import Expr, Variable
from ruleset.language.typed.scope import Scope
from ruleset.language.typed.world import Board, Fields, Kind
from ruleset.show import paint
from ruleset.spec.model import look
from ruleset.spec.text.names import fold
from ruleset.spec.text.source import Span, Text

LONGEST_SYMBOL = 8  # code points, of which one emoji can have several

Audience = Literal["all", "holder", "nobody"]  # the holder is the player whose item it is


def nodes_outside_stats(*roots: Expr) -> Iterator[Expr | nodes.Stmt]:
    """Yields the nodes of some code and of its calls, but not those that work out a stat."""
    pending: list[Expr | nodes.Stmt] = [*roots]
    entered: set[nodes.Function] = set()
    while pending:
        for node in nodes.walk(pending.pop(), calls=False):
            yield node
            if isinstance(node, nodes.StatValue):
                continue
            if isinstance(node, nodes.Call | nodes.Invoke) and node.function not in entered:
                entered.add(node.function)
                pending += node.function.code


class Caption(NamedTuple):
    line: Text
    blanks: tuple[Expr, ...]


class Layer(NamedTuple):
    """A style, or one of its cases. `paint` has its colours, and `captions` its texts."""

    name: Text | None
    when: Expr | None
    paint: dict[str, Any]
    captions: dict[str, Caption]
    picture: tuple[paint.Shape, ...]
    image: Text | None = None

    @property
    def formulas(self) -> list[Expr]:
        blanks = (blank for caption in self.captions.values() for blank in caption.blanks)
        return [*filter(None, [self.when]), *blanks]

    @property
    def is_sign(self) -> bool:
        """Whether the layer shows in some other way than by colour."""
        return bool(self.picture or self.image or self.captions)


class StyleChecker:
    """Type-checks a style's conditions and captions, and refuses any that read a secret."""

    def __init__(self, checker: Checker, subject: Kind | Board | None) -> None:
        self.checker, self.world, self.subject = checker, checker.world, subject
        self.fields: Fields = subject.fields if subject else {}
        self.it = Variable("it", subject.type if subject else nodes.ME.type)
        self.holder = Variable("me", nodes.ME.type)  # who `me` is in an item's own formulas
        self.for_holder_only: set[Expr] = set()  # they read what only the holder can see
        self.scope, self.tracer = Scope.of("a look", has_me=True), Tracer(self.world)
        if subject:
            self.scope.locals["it"] = self.it
        if isinstance(subject, Board) and (seen := self._visibility(subject)) != "all":
            self.tracer.bind(self.it, Value(place=Hidden(str(subject.name), seen, "someone")))

    @classmethod
    def for_action(cls, checker: Checker, action: nodes.Action) -> "StyleChecker":
        """Returns a checker for code that may use an action's arguments and picks."""
        checked = cls(checker, None)
        for variable, source in (*((param, None) for param in action.params), *action.picks):
            checked.scope.locals[fold(variable.name)] = variable
            value = Value()  # `MoveFormulas` uses an item only if the player can see it.
            if source and variable.type.kind != "item":
                value = checked.tracer.value(source)._replace(reads=())
            elif variable.type.is_place and checker.world.hides:
                value = Value(place=Hidden(variable.name, "none", "someone"))
            checked.tracer.bind(variable, value)
        return checked

    def _visibility(self, board: Board) -> str:
        return self.world.zones[board.cells.start].visible

    def layers(self, style: look.Style) -> list[Layer]:
        """Returns the style's layers. One with an error is left out, and the error is collected."""
        layers = [self._layer(None, None, style)]
        for name, case in style.cases.items():
            with self.checker.attempt():
                when = coerce.condition(self._formula(case.when or self._implied(name)))
                layers.append(self._layer(name, when, case))
        return layers

    def _layer(self, name: Text | None, when: Expr | None, written: look.Paint) -> Layer:
        layer = Layer(name, when, {}, {}, ())
        for key in (key for key in look.Paint.model_fields if key != "at"):
            text: Text | None = getattr(written, key)
            with self.checker.attempt():
                if text is None:
                    continue
                if key == "picture":
                    layer = layer._replace(picture=paint.picture(text))
                elif key == "image":
                    layer = layer._replace(image=text)
                elif key in ("symbol", "label", "note"):
                    if (
                        key == "symbol"
                        and len("".join(split_blanks(text.span)[0])) > LONGEST_SYMBOL
                    ):
                        raise text.error(Code.LOOK, "a symbol is a character or two; use `label`")
                    layer.captions[key] = self._caption(text)
                else:
                    layer.paint[key] = (
                        paint.colours(text) if key == "colour" else paint.colour(text.span)
                    )
        return layer

    def _caption(self, line: Text) -> Caption:
        return Caption(line, tuple(self.value(line, part) for part in split_blanks(line.span)[1]))

    def value(self, code: Text, part: Span | None = None) -> Expr:
        """Checks an expression that gives one value, which `me` may be shown."""
        node = self._formula(code, part)
        if not node.type.is_scalar:
            raise coerce.mismatch(node, "one value")
        return node

    def public_condition(self, code: Text) -> Expr:
        """Checks a condition that reads no secret, not even one of `me`."""
        node = coerce.condition(self._formula(code))
        for read in self.tracer.value(node).reads:
            raise read.span.error(Code.LEAK, f"{read}, and a look is shown to everyone")
        return node

    def is_known_to_me(self, node: Expr) -> bool:
        return all(read.source.mine for read in self.tracer.value(node).reads)

    def _implied(self, name: Text) -> Text:
        """Returns the condition of a case that has no `when`, from the case's name."""
        world, meanings = self.world, {}
        for key, field in ((key, f) for key, f in self.fields.items() if not f.lasting):
            if field.type.kind == "bool" and not field.keys:
                meanings[key] = f"it.{key}"
            for value in sorted(field.type.values) if not field.keys else ():
                word = world.symbols[value]
                meanings.setdefault(fold(word), f"it.{key} == {word}")
        source = self.subject and self.checker.abilities.source_of(self.subject.type)
        for key, stat in source.stats.items() if source else ():
            if stat.shape and stat.shape.type.kind == "bool" and not stat.shape.keys:
                meanings[key] = f"it.{key}"
        if isinstance(self.subject, Board):
            board = f"{'it.player.' * self.subject.per_player}{self.subject.name}"
            meanings |= {cell: f"it == {board}.{cell}" for cell in self.subject.names}
        if self.subject and (self.fields.get("owner") or self.subject.type.element):
            for seat in range(1, world.most_players + 1):
                meanings[f"P{seat}"] = f"it.owner == P{seat}" if seat <= world.players else "false"
        if fold(name) not in meanings:
            message = f"`{name}` is not a true-or-false attr or var, an id or a value here"
            advice = "say when it applies, with `when`"
            raise unknown_name(name, message, meanings, otherwise=advice)
        return name.renamed(meanings[fold(name)])

    def _formula(self, code: Text, part: Span | None = None) -> Expr:
        node = coerce.plain(self.world, self.checker.formula(part or code, self.scope))
        value = self.tracer.value(node)
        for read in (read for read in value.reads if not read.source.mine):
            raise read.span.error(Code.LEAK, f"{read}, and a look is shown to everyone")
        if value.place and node.type.kind == "item" or self._has_unsafe_part(node):
            message = f"`{node.span.words}` may depend on what a player cannot see"
            raise node.span.error(Code.LEAK, f"{message}, and a look is shown to everyone")
        own = [part for part in nodes.walk(node) if self._is_own_formula(part)]
        if own:
            node = nodes.rewritten(node, self._for_the_holder)
        if any(isinstance(part, Expr) and self.tracer.value(part).reads for part in own):
            self.for_holder_only.add(node)
        return node

    def audience(self, node: Expr, it: Variable) -> Audience:
        """Returns who may be shown the value of some code, in which `me` is the holder."""
        self.tracer.bind(it, self.tracer.value(nodes.Use(self.it.type, node.span, 0, self.it)))
        reads = self.tracer.value(node).reads
        if self._has_unsafe_part(node) or not all(read.source.mine for read in reads):
            return "nobody"
        return "holder" if reads else "all"

    def _has_unsafe_part(self, node: Expr) -> bool:
        return any(map(self._is_unsafe, nodes_outside_stats(node)))

    def _is_own_formula(self, node: Expr | nodes.Stmt) -> bool:
        match node:
            case nodes.Call(
                function=nodes.Function(kind="formula"), args=(nodes.Use() as item, *_)
            ):
                return item.variable is self.it
        return False

    def _for_the_holder(self, node: Expr) -> Expr:
        """A card's formula says what it is worth to the player who has it, whoever is looking."""
        if isinstance(node, nodes.Call) and self._is_own_formula(node):
            return replace(node, me=nodes.Use(self.holder.type, node.span, 0, self.holder))
        return node

    def _is_unsafe(self, node: Expr | nodes.Stmt) -> bool:
        """Whether the node could reach a hidden item without going through its zone."""
        if (
            isinstance(node, nodes.Can)
            or isinstance(node, nodes.Apply)
            and node.op == "repetitions"
        ):
            return self.world.hides
        if isinstance(node, nodes.Const | nodes.Constants | nodes.Read):
            each = node.type.single
            kinds = (zone.kind for zone in self.world.zones if zone.visible != "all")
            return each.kind == "item" and self.world.kind_of(each) in kinds
        return False
