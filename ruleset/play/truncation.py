"""Says why new rules refuse a move of a game, and how much of that each seat may be told."""

from typing import NamedTuple

from interpreter.ir.program import Site
from ruleset.api import State
from ruleset.diagnostics import PlayError, printable
from ruleset.language.analysis.tracing import Tracer, Value
from ruleset.language.typed import nodes
from ruleset.saves.format import MadeMove
from ruleset.show.words import Words
from ruleset.spec.text.names import fold


class Truncation(NamedTuple):
    """The first move that new rules refuse. Its `number` counts from 1.

    `reason` quotes the move, and may list the legal moves of the seat that now decides. So it is
    told only to `player`, which is set only if that same seat made the move. `public_reason` is for
    everyone, and is empty if naming the rule could tell a secret.
    """

    number: int
    player: int | None
    reason: str
    public_reason: str

    def reason_for(self, seat: int | None) -> str:
        return self.reason if seat is not None and seat == self.player else self.public_reason


def explain_truncation(
    words: Words, state: State, number: int, made: MadeMove, error: Exception
) -> Truncation:
    """Explains why move `number` fails in this state. `error` is what playing it raised."""
    fault = error.diagnostic if isinstance(error, PlayError) else None
    reason = f"{fault.message} ({fault.place})" if fault else str(error)
    if state.over or not state.game.program.has_secrets:
        public = reason
    elif fault:
        public = reason if made.seen_by_all else ""  # it quotes only a line of the spec
    else:
        public = _public_rule(words, state, made)
    return Truncation(number, made.player if made.player == state.player else None, reason, public)


Cut, explain_cut = Truncation, explain_truncation  # their names in the first release


def _public_rule(words: Words, state: State, made: MadeMove) -> str:
    """Words the refusal for every seat, or returns "" if that could reveal a secret."""
    text, rule = state.refusal(made.move, words)
    if rule is None:
        return ""
    # Everyone is told the action of a move, but not always its picks.
    action = made.move.partition(" ")[0]
    if rule.code != "illegal":
        text = words.say("it is not offered at this decision")
        text += f" ({rule.file}:{rule.line}:{rule.column})"
    elif not _tells_no_secret(state, made, rule):
        return ""
    move = words.move(made.move if made.seen_by_all else action)
    return printable(words.say("`{move}` cannot be played: {reason}", move=move, reason=text))


def _tells_no_secret(state: State, made: MadeMove, site: Site) -> bool:
    """Whether the rule at that site reads only what every seat has seen."""
    rules, name = state.game.compiled.rules, fold(made.move.partition(" ")[0])
    action = next(action for action in rules.actions if fold(action.name) == name)
    tracer, picks = Tracer(rules.world), [pick for pick, _ in action.picks]
    for pick in picks:
        tracer.bind(pick, Value())
    unseen = {*action.params, *(() if made.seen_by_all else picks)}
    # A pick's collection is a rule about that pick, though it does not name it.
    about = {source: {pick} for pick, source in action.picks}
    for rule in (rule for rule in nodes.conditions_of(action) if _is_at(rule, site)):
        value, used = tracer.value(rule), about.get(rule, set()) | _variables(rule)
        if value.reads or value.place or used & unseen:
            return False
    return True


def _is_at(rule: nodes.Expr, site: Site) -> bool:
    found = rule.span.diagnostic("", "")
    return (found.file, found.line, found.column) == (site.file, site.line, site.column)


def _variables(rule: nodes.Expr) -> set[nodes.Variable]:
    return {node.variable for node in nodes.walk(rule) if isinstance(node, nodes.Use)}
