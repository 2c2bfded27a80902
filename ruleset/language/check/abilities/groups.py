"""Makes the dispatcher of a group of abilities, and the loop over the holders that have them."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from interpreter.ir import NONE
from ruleset.language.check import coerce, operators, trees
from ruleset.language.check.abilities import happenings
from ruleset.language.check.context import Context, refuse_effects
from ruleset.language.syntax.parser import Syntax
from ruleset.language.typed import nodes, types
from ruleset.language.typed.abilities import Ability, Event, Group, Source
from ruleset.language.typed.nodes import Body, Expr, Function, Stmt, Variable, apply
from ruleset.language.typed.scope import Scope
from ruleset.language.typed.size import Owner
from ruleset.language.typed.types import Type
from ruleset.language.typed.world import Field
from ruleset.spec.text.names import fold
from ruleset.spec.text.source import Span


class Script(NamedTuple):
    """One holder's abilities in a group, with the variables that their code is given."""

    checker: Context
    group: Group
    abilities: list[Ability]
    it: Variable
    params: tuple[Variable, ...]

    def scope(self, ability: Ability) -> Scope:
        scope = Scope.of("an ability", has_me=True)
        scope.locals.update(ability.given)
        if self.group.source.scope in ("item", "cell"):
            scope.locals["it"] = self.it
        return scope

    def condition(self, syntax: Syntax, scope: Scope) -> Expr:
        test = coerce.condition(self.checker.expression(syntax, scope))
        refuse_effects(test, nodes.DECIDES | nodes.CHANCE, "an ability's condition")
        return test

    def is_active(self, ability: Ability) -> list[Expr]:
        """The tests that an ability counts. One about its own holder counts in any zone."""
        source, scope = self.group.source, self.scope(ability._replace(given={}))
        tests = []
        if ability.place:
            span = ability.place.span
            here = apply("zone_of", Type("zone"), span, trees.use(self.it, span))
            tests.append(self.is_at(here, ability.place, ability.zones, scope))
        elif self.group.purpose.own is None:
            tests += (self.condition(part, scope) for part in source.placed)
        return [*tests, *(self.condition(part, scope) for part in source.conditions)]

    def is_at(self, zone: Expr, place: Syntax, zones: frozenset[int], scope: Scope) -> Expr:
        """The test that a zone is the one that a place names, or one of a whole pile's."""
        if happenings.is_whole_pile(self.checker, place):
            return trees.test("in", zone, coerce.constants(zone.type, sorted(zones), place.span))
        named = self.checker.expression(place, scope)
        refuse_effects(named, nodes.DECIDES | nodes.CHANCE, "an ability's zone")
        if not named.type.is_place:
            raise coerce.mismatch(named, "a zone or a cell")
        return trees.test("==", zone, named)

    def bind(self, ability: Ability, args: Sequence[Variable]) -> tuple[Scope, list[Expr]]:
        """Names an event's arguments as a trigger or a replacement does.

        A value such as `it` or `me` binds nothing, and gives a test that the argument matches it.
        """
        scope, tests, event = self.scope(ability), [], self.group.purpose.subject
        assert isinstance(event, Event)
        names = ability.names[:1] if event.zones else ability.names
        for name, param, arg in zip(names, event.params, args, strict=False):
            if self._is_value(name, param, arg):
                wanted = self.checker.expression(Syntax("NAME", name), scope)
                given = nodes.Use(arg.type, name.text.renamed(param).span, 0, arg)
                tests.append(operators.comparison(self.checker.world, "==", given, wanted, name))
            else:
                scope.bind(name, arg)
        if event.zones:
            place = ability.syntax.parts[0].parts[-1]
            zone = trees.use(args[1], place.span)
            tests.append(self.is_at(zone, place, frozenset(event.zones), scope))
        return scope, tests

    def _is_value(self, name: Span, param: str, arg: Variable) -> bool:
        """Whether a name in an argument's place is a value to match, and not a new name.

        An enum's value may also be a good name for an item or a player, as `unit` is.
        """
        world = self.checker.world
        if name.word in ("it", "me") or re.fullmatch(r"P\d+", name.word):
            return True
        if name.word in (fold(param), fold(arg.type.name)) or name.word not in world.values:
            return False
        symbol = world.symbol_ids.get(name.word)
        if arg.type.kind == "item":
            return symbol in world.copies
        return symbol is not None and arg.type.kind in ("enum", "int", "bool")

    def applies(self, ability: Ability, args: Sequence[Variable]) -> Expr:
        """The whole test of a trigger or a replacement."""
        scope, tests = self.bind(ability, args)
        tests += self.is_active(ability)
        tests += [self.condition(ability.condition, scope)] if ability.condition else []
        return trees.every(tests, heading(ability))

    def note_if_hidden(self, ability: Ability, span: Span, body: Body | None) -> None:
        zones = [self.checker.world.zones[zone] for zone in ability.zones]
        is_placed = ability.place or self.group.purpose.own is None
        if is_placed and zones and all(zone.visible != "all" for zone in zones):
            self.checker.hidden_abilities.append(nodes.HiddenAbility(span, self.it, body))

    def body(self, ability: Ability, scope: Scope) -> Body:
        """Checks an ability's statements, and puts before them the note that it is running."""
        checker, span = self.checker, heading(ability)
        body = checker.block(ability.body, scope)
        for statement in body:
            checker.final_check(partial(refuse_effects, statement, nodes.ENDS_TURN, "an ability"))
        self.note_if_hidden(ability, span, body)
        line = span.diagnostic("", "").line if not ability.label else 0
        label = str(ability.label) or f"the ability on line {line}"
        kind = self.group.purpose.kind
        it = trees.use(self.it, span)
        return nodes.TakeEffect(span, nodes.WRITES, it, label, kind != "replacement"), *body


def heading(ability: Ability) -> Span:
    """The first line of an ability, up to its colon."""
    span, parts = ability.syntax.span, ability.syntax.parts
    return span._replace(end=parts[-2].span.end) if len(parts) > 1 else span


def controller(source: Source, holder: Expr) -> Expr:
    """The player who is `me` in a holder's abilities and stats."""
    if source.scope == "item":
        return apply("controller", types.PLAYER, holder.span, holder)
    return holder if source.scope == "player" else trees.whose_turn(holder.span)


def numbers(checker: Context, group: Group) -> Field:
    """The table of each holder's script in a group, with `none` for a holder that has none."""
    if group not in checker.script_numbers:
        source, dense = group.source, {script: n for n, script in enumerate(group.scripts)}
        values = [dense.get(script, NONE) for script in source.scripts]
        type = types.between(0, len(dense) - 1)._replace(optional=NONE in values)
        field = Field("abilities", source.scope, type, source.holders.start, values)
        checker.script_numbers[group] = field
    return checker.script_numbers[group]


def has_script(checker: Context, group: Group, holder: Expr) -> Expr:
    field = numbers(checker, group)
    return trees.test("there", nodes.Read(field.type, holder.span, 0, field, holder))


def _dispatcher(checker: Context, group: Group, params: Sequence[Variable]) -> Function:
    name = group.source.name.renamed("abilities")
    it, field = Variable("it", group.source.type), numbers(checker, group)
    return Function(name, "abilities", (it, *params), True, field=field)


def _scripts(
    checker: Context, group: Group, dispatcher: Function
) -> Iterator[tuple[Function, Script, tuple[Expr, ...]]]:
    """Yields an empty function for each script, with the arguments that the dispatcher passes."""
    for abilities in group.scripts.values():
        it, *params = (Variable(p.name, p.type, p.assignable) for p in dispatcher.params)
        label = abilities[0].label
        name = label if label else label.renamed("abilities")
        function = Function(name, "script", (it, *params), True, dispatcher.type)
        function.dispatcher = dispatcher
        script = Script(checker, group, abilities, it, tuple(params))
        yield function, script, trees.uses(dispatcher.params, name.span)


def _number(dispatcher: Function) -> Expr:
    field, span = dispatcher.field, dispatcher.name.span
    assert field
    return nodes.Read(field.type, span, 0, field, trees.use(dispatcher.params[0], span))


def value_dispatcher(
    checker: Context,
    group: Group,
    params: Sequence[Variable],
    absent: Expr,
    type: Type,
    check: Callable[[Script], Expr],
) -> Function:
    """Makes a function that gives the value of a holder's script, or `absent` if it has none."""
    dispatcher, cases = _dispatcher(checker, group, params), []
    dispatcher.type = type
    for function, script, args in _scripts(checker, group, dispatcher):
        trees.give(function, coerce.number(0, function.name.span))
        with checker.attempt(), checker.unit(function, Owner("card", function.name, "abilities")):
            trees.give(function, check(script))
        cases.append(trees.call(function, function.name.span, *args))
    trees.give(dispatcher, apply("cases", type, absent.span, _number(dispatcher), absent, *cases))
    return dispatcher


def statement_dispatcher(
    checker: Context,
    group: Group,
    params: Sequence[Variable],
    check: Callable[[Script], list[Stmt]],
) -> Function:
    """Makes a function that runs a holder's script, and does nothing if it has none."""
    dispatcher, arms = _dispatcher(checker, group, params), []
    number = _number(dispatcher)
    with checker.unit(dispatcher, Owner("", None)):
        for index, (function, script, args) in enumerate(_scripts(checker, group, dispatcher)):
            owner, span = Owner("card", function.name, "abilities"), function.name.span
            with checker.attempt(), checker.unit(function, owner):
                trees.fill(function, check(script))
            is_this = trees.test("==", number, coerce.number(index, span))
            arms.append((is_this, (trees.invoke(function, span, *args),)))
        effects = nodes.effects_of(*(body for _, body in arms))
        trees.fill(dispatcher, [nodes.Cases(number.span, effects, tuple(arms), (), number)])
    return dispatcher


def holders(checker: Context, group: Group, span: Span, with_hidden: bool = False) -> Expr:
    """The collection of the holders that have a script in the group and may be active, in order.

    `with_hidden` adds every item in a hidden zone of the group, whether it has a script or not.
    What is then done with the collection cannot depend on which items those are.
    """
    source, field = group.source, numbers(checker, group)
    if source.scope == "player":
        return apply("in_turn_order", types.list_of(types.PLAYER, len(source.holders)), span)
    having = [one for one, n in zip(source.holders, field.values, strict=True) if n != NONE]
    if source.scope != "item":
        return coerce.constants(source.type, having, span)
    zones = sorted(frozenset[int]().union(*(ability.zones for ability in group.abilities)))
    with_hidden &= any(checker.world.zones[zone].visible != "all" for zone in zones)
    type = types.list_of(source.type, len(source.holders if with_hidden else having))
    search = nodes.Search(field, tuple(zones), with_hidden)
    checker.searches[field] = search
    return nodes.Holders(type, span, 0, search)


def for_each_holder(
    checker: Context,
    group: Group,
    args: Sequence[Expr],
    span: Span,
    visit: Callable[[Expr], list[Stmt]],
    with_hidden: bool = False,
) -> Stmt:
    """Runs `visit`'s statements for each holder that the group may apply to, given these args."""
    holder = Variable("", group.source.type)
    body = visit(trees.use(holder, span))
    if group.purpose.own is None:
        return trees.each(holder, holders(checker, group, span, with_hidden), body)
    own = args[group.purpose.own]
    if (own.type.kind, own.type.name) != (holder.type.kind, holder.type.name):
        return trees.block(span, ())  # Each script of the group has reported this.
    statements = trees.let(holder, own), *body
    if own.type.optional:
        return trees.when(trees.test("there", own), statements)
    return trees.block(span, statements)
