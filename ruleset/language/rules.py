"""Checks a whole spec, for one number of players and one choice of params."""

from collections.abc import Callable, Iterator, Mapping

from interpreter.ir import LARGEST
from interpreter.recursion_limit import deep_recursion
from ruleset.diagnostics import SpecError
from ruleset.diagnostics.codes import Code
from ruleset.language.analysis.purity import mentions
from ruleset.language.check import coerce, sites
from ruleset.language.check.abilities import finishing, settling, stats
from ruleset.language.check.actions import Checker
from ruleset.language.check.context import MAX_NODES, refuse_effects
from ruleset.language.check.strategies import check_strategies
from ruleset.language.declare import abilities, components
from ruleset.language.declare.variables import number_range
from ruleset.language.syntax.parser import parse_expression
from ruleset.language.typed import nodes
from ruleset.language.typed.nodes import Body, Expr, Rules, Variable
from ruleset.language.typed.scope import Scope, Settles, read_define
from ruleset.language.typed.types import Type
from ruleset.language.typed.world import Board, Kind, Pile, World
from ruleset.spec import model
from ruleset.spec.model import params
from ruleset.spec.parse.error_collector import ErrorCollector
from ruleset.spec.text.names import NAME, fold
from ruleset.spec.text.source import Text

LAST_PHASE = "last_phase"  # the ending of a game that runs out of phases
MAX_REMEMBERED = 10_000
MOST_GROUPS = 32  # in `match_ups`


def check(
    spec: model.Spec, players: int, values: Mapping[str, params.Value], collector: ErrorCollector
) -> tuple[Rules, Checker]:
    """Checks the spec, and raises a `SpecError` that lists all its mistakes if it has any.

    The checker is returned with the rules so that it can check code that arrives later, as from
    `eval` or a test.
    """
    rules, checker = survey(spec, players, values, collector)
    collector.stop_on_errors()
    return rules, checker


@deep_recursion()
def survey(
    spec: model.Spec, players: int, values: Mapping[str, params.Value], collector: ErrorCollector
) -> tuple[Rules, Checker]:
    """Checks the spec like `check`, but returns whatever rules it could make despite mistakes.

    The mistakes are left in `collector`. It raises only for one that the check cannot go on from.
    """
    try:
        checker = _begin(spec, players, values, collector)
        for code in spec.require:
            if not _meets(checker, code):
                raise _unmet(code, players, values)
        _declare(checker, spec, values)
        return _rules(checker, spec), checker
    except SpecError as error:
        raise SpecError([*collector.errors, *error.diagnostics]) from None


def check_given(checker: Checker, code: Text) -> Body:
    """Checks a `given`, the statements that arrange a position before play begins."""
    body = checker.program(code, Scope.of("`given`"))
    for statement in body:
        refuse_effects(statement, nodes.DECIDES | nodes.ENDS_TURN, "`given`")
    return body


def allows(spec: model.Spec, players: int, values: Mapping[str, params.Value]) -> bool:
    """Whether the setting meets every `require`. The spec must have been checked already."""
    if not spec.require:
        return True
    checker = _begin(spec, players, values, ErrorCollector())
    return all(_meets(checker, code) for code in spec.require)


def allowed_counts(spec: model.Spec, given: Mapping[str, object]) -> list[int]:
    """Returns the numbers of players with which these params meet every `require`."""
    counts = params.player_counts(spec)
    return [n for n in counts if allows(spec, n, params.settle(spec, n, given, ErrorCollector()))]


def _begin(
    spec: model.Spec, players: int, values: Mapping[str, params.Value], collector: ErrorCollector
) -> Checker:
    """Makes a checker that knows the params, enums and defines, which a `require` can use."""
    world = World(players, params.player_counts(spec)[-1])
    world.has_position = bool(spec.position) or collector.hides("position")
    checker = Checker(world, spec.actions, collector)
    checker.room = 4 * MAX_NODES  # This is generous, since every attr of every item counts.
    components.add_params(checker, spec.params, values)
    components.add_enums(checker, spec.components.enums if spec.components else {})
    for key, code in spec.define.items():
        if found := NAME.match(key):
            checker.defines.setdefault(fold(found[0]), None)
        with checker.attempt():
            word, checker.defines[word] = read_define(world, key, code, collector)
    return checker


def _declare(checker: Checker, spec: model.Spec, values: Mapping[str, params.Value]) -> None:
    """Adds the components and the names of the phases to the world."""
    if spec.limits and spec.limits.remembered > MAX_REMEMBERED:
        raise spec.limits.at.error(Code.LIMIT, f"`remembered` can be {MAX_REMEMBERED:,} at most")
    known = len(checker.collector.errors)
    components.add_components(
        checker, spec.components or model.Components.model_construct(), values
    )
    # A mistake in `--set ID.ATTR=VALUE` is one of the command line, not of the spec.
    checker.collector.errors[known:] = (
        error._replace(code=Code.BAD_OPTION) if error.file.startswith(("--", "<params>")) else error
        for error in checker.collector.errors[known:]
    )
    if not spec.phases and not checker.collector.errors:
        raise spec.at.error(Code.SHAPE, "a game needs at least one phase under `phases`")
    for name in spec.phases:
        if name == "end":
            message = "`end` means the end of the game; choose another name, or unindent it"
            raise name.error(Code.NAME, message)
        checker.world.phases[fold(name)] = len(checker.world.phases)
    # A name in a define may now mean a component, so each define must be checked afresh.
    checker.functions.clear()
    checker.inlined.clear()
    checker.restart(checker.collector)
    abilities.add_abilities(checker, spec)
    settling.declare(checker, spec.name)
    for stat in checker.abilities.stats:
        with checker.attempt([stat.name]):
            stats.declare(checker, stat)


def _meets(checker: Checker, code: Text) -> bool:
    """Whether a `require` holds. One that has a mistake is reported, and is taken to hold."""
    with checker.attempt():
        holds = checker.constant(code, Scope.of("`require`"))
        coerce.condition(holds)
        return bool(holds.value)
    return True


def _unmet(code: Text, players: int, values: Mapping[str, params.Value]) -> SpecError:
    """The error for a `require` that fails, with the values of the params that it names."""
    words = {fold(word) for word in NAME.findall(code)}
    given = [f"{name}={value}" for name, value in values.items() if fold(name) in words]
    setting = ", ".join([f"{players} players", *given])
    return code.span.error(Code.REQUIRE, f"this must hold, and does not with {setting}")


def _rules(checker: Checker, spec: model.Spec) -> Rules:
    """Checks every section that holds code."""
    world, end = checker.world, spec.end or model.End.model_construct()
    holds = {}
    for key, pile in world.piles.items():
        scope, it = Scope.of("`holds`", pile.per_player), Variable("it", pile.type.each)
        scope.locals.update(_keys_in_holds(world, pile), it=it)
        if test := _expression(checker, pile.holds, scope, coerce.condition):
            holds[key] = it, test
    setup = _between_turns(checker, spec.setup, "`setup`")
    phases = tuple(_phase(checker, name, phase) for name, phase in spec.phases.items())
    endings = {
        name: test
        for name, code in end.when.items()
        if (test := _expression(checker, code, Scope.of("`end.when`"), coerce.condition))
    }
    if end.wins and end.rank:
        checker.collector.add(
            end.wins.diagnostic(Code.SHAPE, "`end` has `rank` or `wins`, not both")
        )
    by_score = spec.name.renamed("me.score")
    written = end.rank or ({} if end.wins else {by_score: by_score})
    scope = Scope.of("`rank`", has_me=True)
    ranks = {
        str(label).removeprefix("me."): rank
        for label, code in written.items()
        if (rank := _expression(checker, code, scope, lambda node: coerce.ordinal(world, node)))
    }
    wins = _expression(checker, end.wins, Scope.of("`wins`", has_me=True), coerce.condition)
    invariants = {
        label: test
        for label, code in spec.invariants.items()
        if (test := _expression(checker, code, Scope.of("an invariant"), coerce.condition))
    }
    scope = Scope.of("`heuristic`", has_me=True)
    heuristic = _expression(checker, spec.heuristic, scope, lambda node: coerce.expect(node, "int"))
    metrics = {
        name: metric
        for name, code in spec.metrics.items()
        if (metric := _expression(checker, code, Scope.of("a metric", has_me=True), _measurable))
    }
    match_ups = None
    with checker.attempt():
        match_ups = _grouping(checker, spec.match_ups) if spec.match_ups is not None else None
    checker.check_remaining_actions()
    strategies = check_strategies(checker, spec.strategies)
    position, payoff = _position(checker, spec.position), None
    with checker.attempt():
        payoff = _payoff(checker, end.payoff) if end.payoff else None
    phases, upkeep = finishing.finish(checker, phases)
    checker.check_untyped_actions()
    _check_unused(checker)
    actions = tuple(checker.actions.values())
    parts = endings, ranks, wins, invariants, position, payoff, heuristic, metrics, upkeep
    return Rules(world, setup, phases, actions, holds, *parts, strategies, match_ups)


def _keys_in_holds(world: World, pile: Pile) -> dict[str, Expr]:
    """The names for the keys of an item's zone, in the `holds` of a table of zones."""
    if not (pile.keys and pile.holds):
        return {}
    names = ["key1", "key2", "key3"] if pile.keys.axes else ["key"]
    keys = zip(names, pile.keys.axes or (pile.keys,), nodes.KEYS, strict=False)
    return {
        name: nodes.Use(axis.type, pile.holds.span, 0, key)
        for name, axis, key in keys
        if name not in world.declared
    }


def _check_unused(checker: Checker) -> None:
    """Checks the names in the defines and scripts that nothing uses, and so nothing has typed."""
    for word, define in checker.defines.items():
        if define and word not in checker.used_defines:
            checker.names.check_unused(define, checker.collector)
    holders: list[Kind | Board] = [*checker.world.kinds.values(), *checker.world.boards.values()]
    for field in (field for holder in holders for field in holder.fields.values()):
        for script in (
            field.scripts.codes if field.scripts and field not in checker.used_scripts else ()
        ):
            checker.names.check_unused(script.define, checker.collector, [*script.given, "it"])


def _position(checker: Checker, codes: list[Text]) -> tuple[Expr, ...]:
    def fit(node: Expr) -> Expr:
        return node if node.type.is_scalar else coerce.collection(checker.world, node)

    def with_parts(node: Expr) -> Iterator[Expr]:
        """A board counts with its corners, edges and links, and with every kind that it holds."""
        yield node
        if node.type.kind == "list" and node.type.each.kind == "cell":
            board, members = (
                checker.world.board_of(node.type.each),
                sites.of_sites(checker.world, node, node.span),
            )
            for word, part in (board.parts | board.layers).items():
                yield from with_parts(members[word]()) if part.type.element else ()

    written = (_expression(checker, code, Scope.of("`position`"), fit) for code in codes)
    parts = (part for node in written if node for part in with_parts(node))
    return tuple(filter(None, parts))


def _payoff(checker: Checker, payoff: model.Payoff) -> nodes.Payoff:
    bounds = number_range(checker, payoff.range)
    total = checker.count(payoff.total, "`total`", -LARGEST) if payoff.total else None
    return nodes.Payoff(payoff.range.span, bounds.low, bounds.high, total)


def _expression(
    checker: Checker,
    code: Text | None,
    scope: Scope,
    fit: Callable[[Expr], Expr],
    like: Type | None = None,
) -> Expr | None:
    """Checks one expression and passes it through `fit`. Gives None if it is absent or wrong."""
    with checker.attempt():
        return None if code is None else fit(checker.formula(code, scope, like))
    return None


def _in_phase(checker: Checker, section: str, has_me: bool = False) -> Scope:
    settles = Settles.EACH_LINE if checker.settlers else Settles.NEVER
    return Scope.of(section, has_me)._replace(settles=settles)


def _between_turns(checker: Checker, code: Text | None, section: str) -> Body:
    """Checks statements that run outside any turn, and so cannot use `end_turn`."""
    body = checker.program(code, _in_phase(checker, section))
    for statement in body:
        with checker.attempt():
            refuse_effects(statement, nodes.ENDS_TURN, f"{section} is outside any turn, so it")
    return body


def _phase(checker: Checker, name: Text, phase: model.Phase) -> nodes.Phase:
    stray = phase.until or phase.turns or phase.first
    if stray and phase.turn is None and not checker.collector.hides("turn"):
        checker.collector.add(stray.diagnostic(Code.SHAPE, "this phase has no `turn` to repeat"))
    first = None
    if phase.first:
        with checker.attempt():
            player = checker.expression_without_decision(
                parse_expression(phase.first.span), Scope.of("`first`")
            )
            first = coerce.expect(player, "player")
    turn = checker.program(phase.turn, _in_phase(checker, "`turn`", has_me=True))
    return nodes.Phase(
        name,
        _between_turns(checker, phase.enter, "`enter`"),
        first,
        None if phase.turn is None else turn,
        phase.turns is not None,
        _expression(checker, phase.until, Scope.of("`until`", has_me=True), coerce.condition),
        _between_turns(checker, phase.exit, "`exit`"),
        _expression(checker, phase.next, Scope.of("`next`"), _a_phase, Type("phase")),
    )


def _measurable(node: Expr) -> Expr:
    """Checks a metric's type. A metric may be `none`, and that game is then not counted in it."""
    if node.type.kind not in ("int", "bool"):
        many = node.type.kind == "list" or node.type.is_place
        hint = f"; try `count({node.span.words})`" if many else "; compare it with `==`"
        raise coerce.mismatch(node, "a number or a condition", hint)
    return node


def _grouping(checker: Checker, code: Text) -> nodes.Grouping:
    """Checks `match_ups`, whose values must be few, and known before play."""
    world, node = checker.world, checker.formula(code, Scope.of("`match_ups`", has_me=True))
    type = node.type
    if type.kind not in ("enum", "item", "player", "bool", "int"):
        hint = f"; try `top({node.span.words})`" if type.is_place else ""
        raise coerce.mismatch(node, "a named value, an item, a condition or a small number", hint)
    if not mentions(node, [nodes.ME]):
        message = "this is the same for every player; use `me`, as in `me.faction`"
        raise code.span.error(Code.TYPE, message)
    domain = world.domain(type)
    if type.kind == "item":
        names = {item: world.symbols[world.items[item].id] for item in domain}
    elif type.kind == "bool":
        names = {1: "true", 0: "false"}
    else:
        values = sorted(type.values) if type.kind == "enum" else domain[: MOST_GROUPS + 1]
        names = {value: world.spell(type, value) for value in values}
    if len({*names.values()}) > MOST_GROUPS:
        message = f"this can have over {MOST_GROUPS} values, which is too many for a table"
        raise code.span.error(Code.LIMIT, f"{message}; use a named value or a comparison")
    return nodes.Grouping(node, names)


def _a_phase(node: Expr) -> Expr:
    return coerce.expect(node, "phase")
