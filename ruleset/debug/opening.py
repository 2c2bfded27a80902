"""Makes the timeline for each thing that can be debugged: a new game, a saved one, or a test."""

from collections.abc import Mapping

from ruleset.bots.lineup import bots_from_option
from ruleset.debug.recording import TracedGame
from ruleset.debug.timeline import Timeline
from ruleset.diagnostics import SpecError, suggestion
from ruleset.saves.format import SavedGame
from ruleset.spec.load.document import Document
from ruleset.spec.model.cases import read_cases
from ruleset.spec.text.names import fold
from ruleset.testing.checking import check_cases, seed_of
from ruleset.usage import OptionError


def of_new_game(traced: TracedGame, seed: int, bots: str) -> Timeline:
    lineup = bots_from_option(traced.game, bots)
    return Timeline(traced, seed, [], lambda state: str(lineup.choose(state)))


def of_saved_game(traced: TracedGame, saved: SavedGame) -> Timeline:
    return Timeline(traced, saved.seed, saved.moves, lambda _: None)


def of_test(document: Document, params: Mapping[str, object], words: str) -> Timeline:
    """Takes the first test whose title has these words."""
    cases = read_cases(document.spec, document.collector.copy())
    wanted = fold(words).casefold()
    case = next((case for case in cases if wanted in fold(case.title).casefold()), None)
    if case is None:
        advice = suggestion(words, (case.title for case in cases), "the tests are")
        raise OptionError(f"no test has `{words}` in its name{advice}", "--test")
    traced = TracedGame(document, case.players, {**params, **case.params})
    with traced.compiler.checking() as checker:
        mistakes = check_cases(document, [case], checker)
    if mistakes:
        raise SpecError(mistakes)
    moves = [str(move) for step in case.steps for move in step.play]
    return Timeline(traced, seed_of(case), moves, lambda _: None, case)
