"""Checks a whole spec, for one number of players and one choice of params."""

from collections.abc import Callable, Mapping

from ruleset.diagnostics import SpecError
from ruleset.language import coerce, components, tree
from ruleset.language.actions import Checker
from ruleset.language.expressions import MAX_NODES, refuse_effects
from ruleset.language.parser import parse_expression
from ruleset.language.scope import Scope, read_define
from ruleset.language.tree import Body, Expr, Rules, Variable
from ruleset.language.types import Type
from ruleset.language.world import World
from ruleset.spec import model, params
from ruleset.spec.names import NAME, fold
from ruleset.spec.text import Text


def check(
    spec: model.Spec, players: int, values: Mapping[str, params.Value]
) -> tuple[Rules, Checker]:
    """The checker comes back too, for code that arrives later, as from `eval`."""
    world = World(players, params.player_counts(spec)[-1])
    checker = Checker(world, spec.actions)
    try:
        _declare(checker, spec, values)
        rules = _rules(checker, spec)
    except SpecError as error:
        raise SpecError([*checker.diagnostics, *error.diagnostics]) from None
    components.stop_on_errors(checker)
    return rules, checker


def _declare(checker: Checker, spec: model.Spec, values: Mapping[str, params.Value]) -> None:
    world = checker.world
    checker.room = 4 * MAX_NODES  # every attr of every item counts
    components.add_params(world, spec.params, values)
    components.add_enums(world, spec.components.enums if spec.components else {})
    for key, code in spec.define.items():
        if found := NAME.match(key):
            checker.defines.setdefault(fold(found[0]), None)
        with checker.attempt():
            word, checker.defines[word] = read_define(world, key, code)
    unread, checker.diagnostics = checker.diagnostics, []
    try:
        for code in spec.require:
            _require(checker, code, values)
        if spec.components:
            components.add_components(checker, spec.components)
    finally:
        checker.diagnostics += unread
    if not spec.phases:
        raise spec.at.error("shape", "a game needs at least one phase under `phases`")
    for name in spec.phases:
        if name == "end":
            raise name.error("name", "`end` means the end of the game; choose another name")
        world.phases[fold(name)] = len(world.phases)
    checker.room = MAX_NODES


def _require(checker: Checker, code: Text, values: Mapping[str, params.Value]) -> None:
    holds = checker.constant(code, Scope.of("`require`"))
    coerce.condition(holds)
    if not holds.value:
        words = {fold(word) for word in NAME.findall(code)}
        given = [f"{name}={value}" for name, value in values.items() if fold(name) in words]
        setting = ", ".join([f"{checker.world.players} players", *given])
        raise code.span.error("require", f"this must hold, and does not with {setting}")


def _rules(checker: Checker, spec: model.Spec) -> Rules:
    world, end = checker.world, spec.end or model.End.model_construct()
    holds = {}
    for key, pile in world.piles.items():
        scope, it = Scope.of("`holds`", pile.per_player), Variable("it", pile.type.each)
        scope.locals["it"] = it
        if test := _part(checker, pile.holds, scope, coerce.condition):
            holds[key] = it, test
    setup = _between_turns(checker, spec.setup, "`setup`")
    phases = tuple(_phase(checker, name, phase) for name, phase in spec.phases.items())
    for key, action in checker.actions.items():
        with checker.attempt():
            checker.check_action(key, action.name.span, whole=True)
    endings = {
        name: test
        for name, code in end.when.items()
        if (test := _part(checker, code, Scope.of("`end.when`"), coerce.condition))
    }
    if end.wins and end.rank:
        raise end.wins.error("shape", "`end` has `rank` or `wins`, not both")
    by_score = spec.name.renamed("me.score")
    written = end.rank or ({} if end.wins else {by_score: by_score})
    scope = Scope.of("`rank`", has_me=True)
    ranks = {
        str(label).removeprefix("me."): rank
        for label, code in written.items()
        if (rank := _part(checker, code, scope, lambda node: coerce.ordinal(world, node)))
    }
    wins = _part(checker, end.wins, Scope.of("`wins`", has_me=True), coerce.condition)
    for word, define in checker.defines.items():
        if define and word not in checker.expanded:
            with checker.attempt():
                checker.names.check_unused(define)
    return Rules(world, setup, phases, tuple(checker.actions.values()), holds, endings, ranks, wins)


def _part(
    checker: Checker,
    code: Text | None,
    scope: Scope,
    fit: Callable[[Expr], Expr],
    like: Type | None = None,
) -> Expr | None:
    with checker.attempt():
        return None if code is None else fit(checker.formula(code, scope, like))
    return None


def _between_turns(checker: Checker, code: Text | None, section: str) -> Body:
    body = checker.program(code, Scope.of(section))
    for statement in body:
        with checker.attempt():
            refuse_effects(statement, tree.ENDS_TURN, f"{section} is outside any turn, so it")
    return body


def _phase(checker: Checker, name: Text, phase: model.Phase) -> tree.Phase:
    if phase.turn is None and (stray := phase.until or phase.turns or phase.first):
        checker.diagnostics.append(stray.diagnostic("shape", "this phase has no `turn` to repeat"))
    first = None
    if phase.first:
        with checker.attempt():
            player = checker.settled(parse_expression(phase.first.span), Scope.of("`first`"))
            first = coerce.expect(player, "player")
    turn = checker.program(phase.turn, Scope.of("`turn`", has_me=True))
    return tree.Phase(
        name,
        _between_turns(checker, phase.enter, "`enter`"),
        first,
        None if phase.turn is None else turn,
        phase.turns is not None,
        _part(checker, phase.until, Scope.of("`until`", has_me=True), coerce.condition),
        _between_turns(checker, phase.exit, "`exit`"),
        _part(checker, phase.next, Scope.of("`next`"), _a_phase, Type("phase")),
    )


def _a_phase(node: Expr) -> Expr:
    return coerce.expect(node, "phase")
