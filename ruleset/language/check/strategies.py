"""Checks a spec's `strategies`, which are plans that a bot can follow."""

import re

from ruleset.diagnostics import SpecError, counted, suggest, unknown_name
from ruleset.diagnostics.codes import Code
from ruleset.language.check import coerce, operators
from ruleset.language.check.actions import Checker
from ruleset.language.syntax.preferences import ANY, split_preference
from ruleset.language.typed import nodes
from ruleset.language.typed.nodes import Expr, Preference, Strategy
from ruleset.language.typed.scope import Scope
from ruleset.spec import model
from ruleset.spec.text.names import fold
from ruleset.spec.text.source import Span, Text

BOTS = ("random", "greedy", "mcts", "trained")
BOT = re.compile(r"random|(greedy|mcts|trained)(:([1-9][0-9]{0,5}|1000000))?")


def check_strategies(checker: Checker, written: dict[Text, model.Strategy]) -> dict[str, Strategy]:
    """Returns the strategies by folded name. The actions must have been checked."""
    found = {}
    for name, strategy in written.items():
        with checker.attempt():
            if fold(name) in (*BOTS, "human"):
                raise name.error(Code.NAME, f"`{name}` is already a bot; choose another name")
            found[fold(name)] = _strategy(checker, name, strategy)
        with checker.attempt():
            _check_fallback(name, written)
    return found


def _strategy(checker: Checker, name: Text, written: model.Strategy) -> Strategy:
    preferences, heuristic = [], None
    for line in written.prefer:
        with checker.attempt():
            preferences.append(_preference(checker, line))
    if written.heuristic:
        with checker.attempt():
            scope = Scope.of("`heuristic`", has_me=True)
            heuristic = coerce.expect(checker.formula(written.heuristic, scope), "int")
        if written.otherwise and written.otherwise.partition(":")[0] != "greedy":
            message = (
                "only `greedy` and `greedy:N` use a `heuristic`, so `else` must be one of them"
            )
            raise written.otherwise.error(Code.SHAPE, message)
    fallback = written.otherwise or ("greedy" if written.heuristic else "random")
    return Strategy(name, tuple(preferences), heuristic, str(fallback))


def _check_fallback(name: Text, strategies: dict[Text, model.Strategy]) -> None:
    """An `else` names a built-in bot, or a strategy that does not lead back to this one."""
    fallbacks = {fold(key): strategy.otherwise for key, strategy in strategies.items()}
    own = fallbacks[fold(name)]
    if own and not BOT.fullmatch(own) and fold(own) not in fallbacks:
        found = own.diagnostic(Code.UNKNOWN_NAME, f"`{own}` is not a built-in bot or a strategy")
        raise SpecError([suggest(found, own, [*BOTS, "mcts:100", *strategies], "write one of")])
    following = own
    for _ in fallbacks:
        if own and following and fold(following) == fold(name):
            raise own.error(Code.CYCLE, f"`else` leads back to `{name}`, so no bot would choose")
        following = fallbacks.get(fold(following or ""))


def _preference(checker: Checker, line: Text) -> Preference:
    words, test, order = split_preference(line)
    if not words:
        raise line.error(Code.SYNTAX, "a move is due here, such as `skip`")
    name, *values = words
    if name.word != "skip" and name.word not in checker.actions:
        choices = [*checker.actions, "skip"]
        raise unknown_name(name, f"`{name.words}` is not an action", choices, "the actions are")
    action = checker.actions.get(name.word)
    picks = [pick for pick, _ in action.picks] if action else []
    if len(values) > len(picks):
        message = f"`{name.words}` has {counted(len(picks), 'pick')}; a condition begins with `if`"
        raise values[len(picks)].error(Code.CALL, message)
    scope = Scope.of("`prefer`", has_me=True)
    pairs = zip(picks, values, strict=False)
    tests = [_matches(checker, pick, value, scope) for pick, value in pairs if value.word != ANY]
    scope.locals.update({fold(pick.name): pick for pick in picks})
    if test:
        tests.append(coerce.condition(checker.formula(test, scope)))
    rank = coerce.ordinal(checker.world, checker.formula(order, scope)) if order else None
    return Preference(line.span, action, tuple(tests), rank)


def _matches(checker: Checker, pick: nodes.Variable, value: Span, scope: Scope) -> Expr:
    if not pick.type.is_scalar:
        message = f"`{pick.name}` is a subset; write `{ANY}` here, and test it after `if`"
        raise value.error(Code.TYPE, message)
    picked = nodes.Use(pick.type, value.text.renamed(pick.name).span, 0, pick)
    wanted = checker.formula(value, scope, pick.type)
    return operators.comparison(checker.world, "==", picked, wanted, value)
