"""Runs a spec's tests."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from interpreter.errors import Fault
from interpreter.execute.runner import Engine
from ruleset.api import Game, State
from ruleset.diagnostics import Diagnostic, PlayError, SpecError, listing
from ruleset.diagnostics.codes import Code
from ruleset.engine.faults import fault_in
from ruleset.engine.playthrough import comparable
from ruleset.engine.probe import Probe
from ruleset.spec.load.document import Document
from ruleset.spec.model.cases import Case, Step, read_cases
from ruleset.spec.text.names import fold
from ruleset.spec.text.source import Placed, Text
from ruleset.testing.checking import check_cases, dice_of, seed_of
from ruleset.testing.coverage import Coverage


class CaseResults(NamedTuple):
    passed: int
    failed: int
    diagnostics: list[Diagnostic]


def run_tests(
    document: Document, params: Mapping[str, object], engine: Engine = "auto", only: str = ""
) -> CaseResults:
    """Runs the tests whose titles contain `only`. Raises `SpecError` if the rules have errors.

    A test's own `params` override those that are given here.
    """
    plain = Probe(document, None, params, engine)
    collector = document.collector.copy()
    cases = read_cases(document.spec, collector)
    if collector.errors:
        with plain.compiler.checking() as checker:
            misnamed = check_cases(document, cases, checker)
        raise SpecError([*collector.errors, *misnamed])
    cases = [case for case in cases if fold(only).casefold() in fold(case.title).casefold()]
    coverage, failures = Coverage(), []

    def setting(case: Case) -> str:
        return str((case.players or plain.players, case.params))

    for _, alike in groupby(sorted(cases, key=setting), setting):
        game: Probe | None = None
        for case in alike:
            try:
                with plain.compiler.checking() as checker:
                    found = check_cases(document, [case], checker)
                if not found:
                    game = game or _game(document, case, plain, params)
                    found = _run(game, case, coverage)
            except SpecError as error:
                found = error.diagnostics
            failures.append([d._replace(message=f"{case.title}: {d.message}") for d in found])
    failed = sum(map(bool, failures))
    # A failed test stops early, so coverage is reported only if every test passed.
    notes = coverage.untested(document.own_files) if cases and not (failed or only) else []
    return CaseResults(len(cases) - failed, failed, [*(d for f in failures for d in f), *notes])


def play_example(
    document: Document, case: Case, params: Mapping[str, object]
) -> tuple[State, State]:
    """Returns the positions before and after a test's own moves. Raises `SpecError` if it fails."""
    game, states = Probe(document, case.players, {**params, **case.params}, "python"), list[State]()
    with game.compiler.checking() as checker:
        found = check_cases(document, [case], checker)
    if found := found or _run(game, case, Coverage(), states):
        raise SpecError(found)
    first = len(case.steps) + 1 - len(states)  # Steps that only load dice come before the start.
    return states[max(0, (case.shown_from or 0) - first)], states[-1]


def opening_of(game: Probe, case: Case, steps: Sequence[Step]) -> State:
    """Returns the position with which a test begins, with the dice of these steps loaded."""
    with game.compiler.checking() as checker:
        dice = dice_of(checker, [die for step in steps for die in step.dice])
    try:
        seed = seed_of(case)
        return State(Game.of(game), seed, game.arrange(seed, case.given, case.phase, dice))
    except ValueError as error:
        raise case.name.error(Code.TEST, f"{error}; leave out `given` and `phase`") from None


def _game(document: Document, case: Case, plain: Probe, params: Mapping[str, object]) -> Probe:
    if not (case.players or case.params):
        return plain
    return Probe(document, case.players, {**params, **case.params}, plain.engine)


def _run(
    game: Probe, case: Case, coverage: Coverage, states: list[State] | None = None
) -> list[Diagnostic]:
    """Returns the failures. `states` gets the position before each step, and after the last."""
    states = [] if states is None else states
    # The game may roll before its first decision, so the first dice are loaded before it starts.
    first = next(n for n, step in enumerate(case.steps) if step.play or step.checks)
    waiting = [die for step in case.steps[: first + 1] for die in step.dice]
    place: Text = case.name
    try:
        state = opening_of(game, case, case.steps[: first + 1])
        game.check_assertions(state)
        for number, step in enumerate(case.steps[first:]):
            states.append(state.copy())
            if number and step.dice:
                waiting = [*_unrolled(game, state, waiting), *step.dice]
                with game.compiler.checking() as checker:
                    dice = dice_of(checker, waiting)
                game.load_dice(state, dice)
            for place in step.play:
                if cause := state.why_illegal(place):
                    raise place.error(Code.TEST, f"`{place}` cannot be played: {cause}")
                state.play(place)
                game.check_assertions(state)
            if found := list(_failures(game, state, step)):
                return found
    except PlayError as error:
        fault = error.diagnostic
        if fault.code == Code.TEST and (trap := fault_in(error)) and trap.slots:
            place = waiting[-1 - game.dice_left(trap.slots)]
        return [place.diagnostic(Code.TEST, f"{fault.message} ({fault.place})")]
    states.append(state)
    coverage.add(game, game.fired(state.slots) | game.fired_in_expressions)
    left = _unrolled(game, state, waiting)
    return [left[0].diagnostic(Code.TEST, "this entry of `dice` was never rolled")] if left else []


def _unrolled(game: Probe, state: State, dice: list[Text]) -> list[Text]:
    return dice[len(dice) - game.dice_left(state.slots) :]


def _failures(game: Probe, state: State, step: Step) -> Iterator[Diagnostic]:
    slots = state.slots
    for code in step.expect:
        try:
            if game.values(code.span, slots)[0] in ("false", "none"):
                yield code.span.diagnostic(
                    Code.TEST, f"this does not hold{game.why_false(code.span, slots)}"
                )
        except Fault as fault:
            yield code.span.diagnostic(Code.TEST, fault.site.message)
        except SpecError as error:
            yield code.span.diagnostic(Code.TEST, _why_not_evaluated(error.diagnostics[0]))
    if step.legal is not None:
        yield from _wrong_moves(state, step.legal, step.place_of("legal"))
    for move, rule in step.illegal.items():
        if (cause := state.why_illegal(move)) is None:
            yield move.diagnostic(Code.TEST, f"`{move}` is legal")
        # A test names the rule that it expects by quoting some words of the refusal.
        elif rule != move and fold(rule.span.words) not in fold(cause):
            yield rule.diagnostic(Code.TEST, f"`{move}` is refused for another reason: {cause}")
    scores = f"the scores are {listing(state.scores)}"
    ending = f"the game has ended by {state.ended_by}" if state.over else "the game is not over"
    if step.ended_by and fold(step.ended_by) != fold(state.ended_by or "none"):
        yield step.ended_by.diagnostic(Code.TEST, ending)
    winners = [f"P{seat + 1}" for seat in state.winners]
    if step.winners is not None and (not state.over or set(map(fold, step.winners)) != {*winners}):
        outcome = f"the winners are [{listing(winners)}]" if state.over else ending
        yield step.place_of("winners").diagnostic(Code.TEST, f"{outcome}, and {scores}")


def _why_not_evaluated(error: Diagnostic) -> str:
    """Words an error that the checks before play could not foresee, since the game was not over."""
    if error.code != Code.NO_PLAYER:
        return error.message
    cause = "there is no `me` in a game that is over"
    return cause if error.culprit == "me" else f"`{error.culprit}` needs `me`, but {cause}"


def _wrong_moves(state: State, wanted: list[Text], place: Placed) -> Iterator[Diagnostic]:
    listed = {comparable(state.compiled.respelt(move)) for move in wanted}
    missing = [move for move in wanted if state.why_illegal(move)]
    if missing:
        others = f"; nor are {listing(missing[1:])}" if missing[1:] else ""
        cause = state.why_illegal(missing[0])
        yield missing[0].diagnostic(Code.TEST, f"`{missing[0]}` is not legal: {cause}{others}")
    if extra := [move for move in state.moves() if comparable(move) not in listed]:
        yield place.diagnostic(Code.TEST, f"these moves are legal too: {listing(extra)}")
