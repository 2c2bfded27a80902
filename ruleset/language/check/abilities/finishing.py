"""Completes the abilities of a game, once its phases and actions have been checked."""

from collections.abc import Iterator, Sequence

from ruleset.language.check import coerce, trees
from ruleset.language.check.abilities import events, settling, stats, triggers
from ruleset.language.check.context import Context
from ruleset.language.syntax.parser import Syntax, parse_statements
from ruleset.language.typed import nodes, types
from ruleset.language.typed.abilities import Event
from ruleset.language.typed.definitions import Define
from ruleset.language.typed.nodes import Body, Expr, Function, Phase, Stmt, Variable
from ruleset.language.typed.types import Type
from ruleset.language.typed.world import Field, Kind
from ruleset.spec.text.names import fold
from ruleset.spec.text.source import Span

ROUND_EVENTS = {("round", "begins"), ("round", "ends")}


def finish(checker: Context, phases: Sequence[Phase]) -> tuple[tuple[Phase, ...], nodes.Upkeep]:
    """Gives the phases with their built-in events, and what the compiler needs for abilities."""
    abilities = checker.abilities
    for event in [event for event in abilities.events.values() if not event.written]:
        events.function_of(checker, event)
    settling.finish(checker)
    checker.check_remaining_actions()
    stats.finish(checker)
    # An ability may have named a new time in an `until`. No trigger waits for such a time.
    for event in abilities.events.values():
        if not event.written:
            events.function_of(checker, event)
        elif not event.function:
            _check_names(checker, event)
    abilities.closed = True
    entries = [route.entry for route in triggers.routes(checker)]
    kinds = checker.world.kinds.values()
    upkeep = nodes.Upkeep(
        watchers={kind: function for kind in kinds if (function := _watcher(checker, kind))},
        searches=tuple(checker.searches.values()),
        stats=tuple(_lasting_vars(checker)),
        queued_items=max((sum(t.kind == "item" for t in entry) for entry in entries), default=0),
        queued_numbers=max((sum(t.kind != "item" for t in entry) for entry in entries), default=0),
        runs_abilities=bool(checker.settlers or checker.replacement_count),
        hidden=tuple(checker.hidden_abilities),
        modifiers=tuple(checker.modifiers),
        has_events=any(event.function and event.written for event in abilities.events.values()),
    )
    in_round = Field("in a round", "game", types.BOOL, 0, [0], changes=True)
    return tuple(_with_events(checker, phase, in_round) for phase in phases), upkeep


def _lasting_vars(checker: Context) -> Iterator[tuple[nodes.LastingVar, ...]]:
    for stat in checker.abilities.stats:
        yield tuple(
            nodes.LastingVar(var, operator, until and until.event.name, until and until.seat)
            for (operator, until), var in stat.lasting.items()
        )


def _check_names(checker: Context, event: Event) -> None:
    """Checks the names in the code of an event that nothing raises, and so nothing has typed."""
    assert event.written
    params = [fold(param) for param in event.params]
    for kind in ("trigger", "replacement"):
        for group in checker.abilities.groups(kind, event):
            for ability in group.abilities:
                test = ability.condition
                lines = (Syntax("bare", test.span, (test,)),) if test else ()
                define = Define(ability.label, ability.names, (*lines, *ability.body))
                checker.names.check_unused(define, checker.collector, [*ability.given, "it"])
    if code := event.written.do:
        with checker.attempt():
            define = Define(event.name, (), parse_statements(code, checker.collector))
            checker.names.check_unused(define, checker.collector, params)


def _with_events(checker: Context, phase: Phase, in_round: Field) -> Phase:
    span, own = phase.name.span, fold(phase.name)
    times = ["phase", *([] if own in ("phase", "turn") else [own])]
    me = [trees.use(nodes.ME, span)]
    turn = (*_happen(checker, ["turn"], "begins", me, span, True), *(phase.turn or ()))
    after_turn, exit = _happen(checker, ["turn"], "ends", me, span, True), phase.exit
    events = checker.abilities.events
    if "round" not in checker.world.phases and events.keys() & ROUND_EVENTS:
        begin, end = (
            _begin_or_end_round(checker, in_round, verb, span) for verb in ("begins", "ends")
        )
        is_last = nodes.apply("ends_round", types.BOOL, span)
        # A phase that stops in the middle of a round ends that round too.
        turn, after_turn, exit = (
            (begin, *turn),
            (*after_turn, trees.when(is_last, [end])),
            (end, *exit),
        )
    return phase._replace(
        enter=(*_happen(checker, times, "begins", [], span), *phase.enter),
        turn=None if phase.turn is None else turn,
        after_turn=after_turn,
        exit=(*exit, *_happen(checker, times, "ends", [], span)),
    )


def _begin_or_end_round(checker: Context, in_round: Field, verb: str, span: Span) -> Stmt:
    """Makes a round begin or end, unless it has already. `in_round` is the var that tells."""
    flag, after = (
        nodes.Read(types.BOOL, span, 0, in_round, None),
        coerce.truth(verb == "begins", span),
    )
    mark = nodes.Assign(span, nodes.WRITES, flag, after, None)
    return trees.when(
        trees.test("!=", flag, after), [mark, *_happen(checker, ["round"], verb, [], span)]
    )


def _happen(
    checker: Context,
    times: list[str],
    verb: str,
    args: list[Expr],
    span: Span,
    always: bool = False,
) -> Body:
    """The statements for a beginning or an end. With `always`, they settle even with no event."""
    known = (checker.abilities.events.get((time, verb)) for time in times)
    found = [event for event in known if event and event.function]
    me, statements = trees.whose_turn(span), list[Stmt]()
    for event in found:
        assert event.function
        statements.append(trees.invoke(event.function, span, *args, me=me))
    if found or always or verb == "begins":
        statements += settling.settle(checker, span)
    durations = {
        until.event for stat in checker.abilities.stats for _, until in stat.lasting if until
    }
    if late := [event for event in found if event in durations and not events.ends_first(event)]:
        statements += (nodes.Expire(span, nodes.WRITES, e.name, tuple(args)) for e in late)
        statements += settling.settle(checker, span)
    return tuple(statements)


def _watcher(checker: Context, kind: Kind) -> Function | None:
    """The function that is told of each item of a kind that has gone from one zone to another."""
    span, zone = kind.name.span, Type("zone", element=kind.type)
    item, *zones = params = Variable("", kind.type), Variable("", zone), Variable("", zone)
    statements = []
    for verb, place in zip(("leaves", "enters"), trees.uses(zones, span), strict=True):
        for (_, its_verb), event in checker.abilities.events.items():
            if its_verb == verb and event.function and event.function.params[0].type == kind.type:
                args = trees.use(item, span), place
                call = trees.invoke(event.function, span, *args, me=trees.whose_turn(span))
                is_there = trees.test("in", place, coerce.constants(zone, event.zones, span))
                statements.append(trees.when(is_there, [call]))
    function = Function(kind.name, "engine", params, False)
    trees.fill(function, statements)
    return function if statements else None
