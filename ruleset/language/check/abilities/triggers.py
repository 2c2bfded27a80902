"""Checks triggers, and makes the code that puts them in the queue and takes them out.

An entry of the queue has a group, the player who is `me`, a bit for each of the holder's abilities
that was triggered, the holder, and the event's arguments.

An item in a hidden zone gets an entry whether or not it has such an ability, with `none` in place
of the bits, and is tested only when its turn comes. The queue then says nothing about what the item
is, and stays right when resampling puts another item in its place.
"""

from collections.abc import Iterator, Sequence
from functools import reduce
from typing import NamedTuple

from ruleset.language.check import coerce, trees
from ruleset.language.check.abilities import groups
from ruleset.language.check.abilities.groups import Script
from ruleset.language.check.context import Context
from ruleset.language.typed import nodes, types
from ruleset.language.typed.abilities import Event, Group
from ruleset.language.typed.nodes import Expr, Function, Stmt, Variable, apply
from ruleset.language.typed.types import Type
from ruleset.spec.text.source import Span

BITS = types.COUNTER
IN_TRIGGER = "an argument of the event"  # names those variables, so that a message can explain them


class Route(NamedTuple):
    """A group of triggers that can be in the queue. `test` gives the bits for one holder."""

    group: Group
    test: Function

    @property
    def entry(self) -> list[Type]:
        """The types of the values in an entry."""
        holder, *args = (param.type for param in self.test.params)
        return [types.COUNTER, types.PLAYER, BITS.or_none, holder, *args]


def routes(checker: Context) -> list[Route]:
    return [Route(*pair) for pair in checker.trigger_tests.items()]


def queue_all(checker: Context, event: Event, args: Sequence[Expr], span: Span) -> Iterator[Stmt]:
    """Makes the statements that queue the triggers of an event which has just happened."""
    for group in checker.abilities.groups("trigger", event):
        params = [Variable("", arg.type) for arg in args]
        none = coerce.number(0, span)
        test = groups.value_dispatcher(checker, group, params, none, BITS, _bits)
        checker.trigger_tests[group] = test
        yield _queue(checker, Route(group, test), args, span)


def _bits(script: Script) -> Expr:
    span = groups.heading(script.abilities[0])
    bits = [
        trees.either(
            script.applies(ability, script.params),
            coerce.number(1 << n, span),
            coerce.number(0, span),
            types.between(0, 1 << n),
        )
        for n, ability in enumerate(script.abilities)
    ]
    return reduce(lambda a, b: apply("+", types.between(0, 2 * b.type.high), span, a, b), bits)


def _queue(checker: Context, route: Route, args: Sequence[Expr], span: Span) -> Stmt:
    group, world = route.group, checker.world
    number = coerce.number(list(checker.trigger_tests).index(group), span)

    def visit(holder: Expr) -> list[Stmt]:
        me, bits = Variable("", types.PLAYER), Variable("", BITS.or_none)
        value = trees.call(route.test, span, holder, *args, me=trees.use(me, span))
        if group.source.scope == "item" and world.hides:
            is_hidden = trees.test("is_hidden", holder)
            value = trees.either(is_hidden, coerce.nothing(span), value, bits.type)
        entry = nodes.do("enqueue", span, number, *trees.uses([me, bits], span), holder, *args)
        return [
            trees.let(me, groups.controller(group.source, holder)),
            trees.let(bits, value),
            trees.when(trees.test("!=", trees.use(bits, span), coerce.number(0, span)), [entry]),
        ]

    return groups.for_each_holder(checker, group, args, span, visit, with_hidden=True)


def run_first(checker: Context, route: Route, span: Span) -> list[Stmt]:
    """Makes the statements that run the queue's first entry, which is on this route."""
    entry = [Variable("", type) for type in route.entry]
    entry[2].assignable = True
    _, me, bits, holder, *args = trees.uses(entry, span)
    params = [Variable("", BITS), *(Variable(IN_TRIGGER, type) for type in route.entry[4:])]
    body = groups.statement_dispatcher(checker, route.group, params, _body)
    found = trees.call(route.test, span, holder, *args, me=me)
    if route.group.purpose.own is None and route.group.source.scope == "item":
        # An item that has come into the open since the event was not there to see it.
        found = trees.either(trees.test("is_hidden", holder), found, coerce.number(0, span), BITS)
    return [
        *(trees.let(entry[n], waiting(route.entry, n, span)) for n in range(1, len(entry))),
        nodes.do("dequeue", span),
        trees.when(trees.test("==", bits, coerce.nothing(span)), [trees.assign(entry[2], found)]),
        trees.when(
            trees.test("!=", bits, coerce.number(0, span)),
            [trees.invoke(body, span, holder, bits, *args, me=me)],
        ),
    ]


def waiting(entry: Sequence[Type], index: int, span: Span) -> Expr:
    """One value of the queue's first entry. Items are kept apart, so that resampling finds them."""
    is_item = entry[index].kind == "item"
    column = sum((type.kind == "item") == is_item for type in entry[:index])
    return apply("waiting", entry[index], span, coerce.number(column, span))


def _body(script: Script) -> list[Stmt]:
    (bits, *args), statements = script.params, list[Stmt]()
    for number, ability in enumerate(script.abilities):
        span = groups.heading(ability)
        body = script.body(ability, script.bind(ability, args)[0])
        is_set = trees.test("has_bit", trees.use(bits, span), coerce.number(number, span))
        statements += [trees.when(is_set, body)] if script.abilities[1:] else body
    return statements
