"""Validates one spec: reads it, checks it at each setting, and plays it.

A few first games at each setting find the common faults quickly, and measure what a game costs.
Then `sampling` plays the many games that it takes to find a rare fault.
"""

import gc
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing, suppress
from functools import lru_cache, partial
from pathlib import Path
from typing import NamedTuple

from interpreter.execute.runner import Engine
from ruleset.api import Game
from ruleset.diagnostics import Diagnostic, SpecError, counted, in_order
from ruleset.diagnostics.codes import Code
from ruleset.engine import policy
from ruleset.engine.policy import all_cores
from ruleset.engine.probe import Probe
from ruleset.language import rules
from ruleset.saves.format import SavedGame, record
from ruleset.spec.load import files
from ruleset.spec.load.document import Document
from ruleset.spec.model import params
from ruleset.spec.model.cases import read_cases
from ruleset.spec.text.source import Text
from ruleset.testing.checking import check_cases
from ruleset.testing.coverage import Coverage
from ruleset.validate.dynamic import fuzzing, sampling
from ruleset.validate.dynamic.fuzzing import Fuzzer, Trace
from ruleset.validate.dynamic.leaks import LeakCheck
from ruleset.validate.dynamic.sampling import Sample
from ruleset.validate.output.silence import is_silenced, useless_comments
from ruleset.validate.settings import Setting, blame_options, extremes
from ruleset.validate.static.hidden_abilities import ability_leaks
from ruleset.validate.static.presentation import check_presentation
from ruleset.validate.static.renames import blame_declarations
from ruleset.validate.static.secrecy import Secrecy
from ruleset.validate.static.unused import never_offered, never_raised, never_reached, unused_names

THOROUGH = 1000  # with this many games, each param's extremes are tried at every player count
SHOWN_OF_ENDLESS = 200  # the moves that are saved of a game that does not end
LOOPS = (Code.NO_END, Code.NO_DECISION)


class Options(NamedTuple):
    """What to check. `playouts` is the total number of games, or None for the default.

    The default is enough games to find a rare fault.
    """

    players: Text | None = None
    params: Mapping[str, object] = {}
    playouts: int | None = None
    seed: int = 0
    engine: Engine = "auto"
    jobs: int | None = None
    each_gap: bool = False  # whether each thing that has no words gets a note of its own


class Report(NamedTuple):
    """What was found in one spec. `saved` has the game that shows a diagnostic, by its `key`.

    `rules_out` is a share of random games. A fault that is at least that common, with the given
    params and any number of players, would have been found 19 times in 20. It is None if the games
    support no such claim.
    """

    diagnostics: list[Diagnostic]
    saved: dict[object, SavedGame] = {}
    games: int = 0
    rules_out: float | None = None


def validate(path: Path, options: Options, folder: Path | None = None) -> Report:
    """Checks one spec. `folder` is the folder that it was found in, if one was searched."""
    try:
        return _Validator(files.read(path, folder), options).report()
    except SpecError as error:
        return Report(error.diagnostics)


def check_reading(document: Document) -> tuple[list[Diagnostic], Probe | None]:
    """Makes only the quick checks, at one setting. Also returns the game, if it compiles."""
    validator = _Validator(document, Options(playouts=0, engine="python"))
    game = validator.read()
    return in_order(validator.found.values()), game


class _Validator:
    def __init__(self, document: Document, options: Options) -> None:
        self.document = document
        self.options = options
        self.found: dict[object, Diagnostic] = {}
        self.saved: dict[object, SavedGame] = {}
        self.reached: set[str] = set()
        self.coverage = Coverage()
        self.games = 0
        # The uniformly random games that were played with the given params, by number of players.
        self.uniform: dict[int, int] = {}
        self.samples: list[tuple[Setting, Sample]] = []
        # With no games to play, the native engine is not even imported.
        self.engine = (
            policy.BRIEF_USE
            if options.playouts == 0
            else policy.engine_for_validation(options.engine)
        )
        self.fast = self.engine != "python"
        self.stopped = False  # after a game that does not end, no more are played
        # A fault can keep play from reaching a rule, so unreached rules are reported only if the
        # phase graphs and the games had none.
        self.graphs_sound = self.games_sound = True

    def read(self) -> Probe | None:
        """Checks the spec at its first setting. Returns that game, unless it has errors."""
        document, options = self.document, self.options
        self.add([*document.collector.warnings, *useless_comments(document)])
        try:
            first = self.compile(options.players, {})
        except SpecError as error:
            errors = blame_options(document, options.players, options.params, error.diagnostics)
            self.add(blame_declarations(document, [*errors, *self.test_errors(None)]))
            return None
        self.secrecy = Secrecy(first.rules)
        self.add([*self.secrecy.warnings, *never_offered(first.rules, document)])
        self.add(blame_declarations(document, self.test_errors(first)))
        self.add([*unused_names(document), *never_raised(first.compiler.checker.abilities)])
        self.add(ability_leaks(first.rules))
        self.add(check_presentation(first, options.each_gap))
        return first

    def report(self) -> Report:
        document = self.document
        if (first := self.read()) is None:
            return Report(in_order(self.found.values()))
        self.check_settings(first)
        self.play_samples()
        if self.graphs_sound:
            self.add(never_reached(document, self.reached))
        if self.graphs_sound and self.games_sound:
            faults = (found for found in self.found.values() if found.code != Code.WORDS)
            lines = {(found.file, found.line) for found in faults}
            notes = self.coverage.never_fired(self.games)
            self.add([note for note in notes if (note.file, note.line) not in lines])
        fewest = min(self.uniform.values(), default=0) if self.games_sound else 0
        rules_out = sampling.rules_out(fewest) if fewest and self.graphs_sound else None
        return Report(in_order(self.found.values()), self.saved, self.games, rules_out)

    def compile(self, players: int | Text | None, extreme: Mapping[str, object]) -> Probe:
        given = {**self.options.params, **extreme}
        return Probe(self.document, players, given, self.options.engine, fuzzing.MOST_STEPS)

    def add(self, diagnostics: Iterable[Diagnostic], setting: str = "") -> None:
        for found in diagnostics:
            if not is_silenced(self.document, found):
                if setting and found.code != Code.REQUIRE:
                    found = found.adding(f" (with {setting})")
                self.found.setdefault(found.key, found)

    def test_errors(self, game: Probe | None) -> list[Diagnostic]:
        """Checks the spec's tests without running them.

        `game` is None if the rules have errors. The tests are then checked against the parts of the
        rules that have none.
        """
        document, collector = self.document, self.document.collector.copy()
        errors: list[Diagnostic] = []
        with suppress(SpecError):
            cases = read_cases(document.spec, collector)
            if game:
                with game.compiler.checking() as checker:
                    errors = check_cases(document, cases, checker)
            elif cases:
                players = params.player_counts(document.spec).start
                values = params.settle(document.spec, players, {}, collector)
                checker = rules.survey(document.spec, players, values, collector)[1]
                errors = check_cases(document, cases, checker)
        return [*collector.errors, *errors]

    def check_settings(self, first: Probe) -> None:
        spec, options = self.document.spec, self.options
        counts = list(first.player_counts) if options.players is None else [first.players]
        settings = [Setting(count, {}) for count in counts]
        settings += extremes(spec, counts, options.params, (options.playouts or 0) >= THOROUGH)
        for number, setting in enumerate(settings):
            try:
                game = self.compile(*setting) if number else first
                self.check(game, setting, number, len(settings))
                del game
            except SpecError as error:
                self.graphs_sound = False
                self.add(error.diagnostics, str(setting))
            gc.collect(1)  # a compiled game is large and full of cycles

    def check(self, game: Probe, setting: Setting, number: int, settings: int) -> None:
        from ruleset.validate.static.flow import FlowCheck  # networkx is slow to import

        if self.document.spec.goals is not None and not setting.extreme:
            from ruleset.lab.goals.checks import goal_mistakes

            self.add(goal_mistakes(self.document, Game.of(game)))
        flow = FlowCheck(game.program, game.rules)
        self.reached |= flow.reached
        loops = flow.endless()
        self.add(loops, str(setting) if number else "")
        if any(found.severity == "error" for found in loops):
            self.graphs_sound = False
        elif self.options.playouts != 0 and not self.stopped:
            self.play(game, setting, number, settings)

    def play(self, game: Probe, setting: Setting, number: int, settings: int) -> None:
        """Plays the first games of a setting, and plans the rest."""
        total, seed = self.options.playouts, self.options.seed + number
        leaks = LeakCheck(game, self.secrecy)
        # Checking for leaks is slow, and what is hidden hardly depends on the params.
        check_leaks = leaks.has_secrets and (
            not setting.extreme or total is not None or self.secrecy.suspects
        )
        policy.for_validation(game.machine)
        fuzzer = Fuzzer(game, leaks if check_leaks else None, self.fast)
        if total is None:
            fuzzer.play(seed, range(fuzzing.MOST_GAMES), fuzzing.FIRST_STEPS // settings)
            more = 0 if setting.extreme else sampling.USUAL_GAMES
            rest = range(fuzzer.games, fuzzer.games + more)
        else:
            games = range(total // settings + (number < total % settings))
            fuzzer.play(seed, games[: fuzzing.MOST_GAMES])
            rest = games[fuzzing.MOST_GAMES :]
        self.coverage.add(game, fuzzer.fired)
        if rest:
            about = self.document, game.players, game.given_params, self.engine
            cost = fuzzer.spent // fuzzer.games
            self.samples.append((setting, Sample(*about, seed, rest, cost, set(), total is None)))
        self.add_results(sampling.Found.of(fuzzer), setting, lambda: fuzzer)

    def play_samples(self) -> None:
        """Plays the remaining games of every setting.

        If there are errors already, it skips the default games, so that those errors are shown at
        once.
        """
        failed = any(found.severity == "error" for found in self.found.values())
        if self.stopped or not self.samples or failed and self.options.playouts is None:
            return
        policy.warn_if_validation_is_slow(self.options.engine)

        @lru_cache(1)
        def fuzzer_of(number: int) -> Fuzzer:
            game = self.compile(*self.samples[number][0])
            policy.for_validation(game.machine)
            return Fuzzer(game, None, self.fast)

        samples = [sample._replace(fired=set(self.coverage.fired)) for _, sample in self.samples]
        with closing(sampling.play_samples(samples, self.options.jobs or all_cores())) as results:
            for number, found in results:
                self.add_results(found, self.samples[number][0], partial(fuzzer_of, number))
                if self.stopped:
                    break

    def add_results(
        self, found: sampling.Found, setting: Setting, make_fuzzer: Callable[[], Fuzzer]
    ) -> None:
        """Records what some games found.

        `make_fuzzer` is called only if a game must be shrunk, because it may have to compile the
        spec.
        """
        self.games += found.games
        self.coverage.fired |= found.fired
        if not setting.extreme:
            self.uniform[setting.players] = self.uniform.get(setting.players, 0) + found.uniform
        for trace in found.findings:
            self.add_finding(make_fuzzer, trace, setting)
        if found.cut_short:
            self.games_sound, self.stopped = False, True
            moves = counted(len(found.cut_short.codes), "move")
            message = f"a random game was still going after {moves}, so the playouts stop there"
            self.add([self.document.spec.name.warning(Code.TOO_LONG, message)], str(setting))

    def add_finding(
        self, make_fuzzer: Callable[[], Fuzzer], trace: Trace, setting: Setting
    ) -> None:
        fault = trace.fault
        assert fault
        self.games_sound &= fault.code == Code.LEAK
        if fault.code == Code.ENDLESS:
            self.stopped = True  # each further proof would cost as much
            # A static warning names the loop, while the fault only shows where the limit was hit.
            loops = [found for found in self.found.values() if found.code in LOOPS]
            loops = [found for found in loops if found.line == fault.line] or loops
            if loops and loops[0].severity == "warning":
                fault = self.found.pop(loops[0].key)._replace(severity="error")
        if fault.key in self.saved or is_silenced(self.document, fault):
            return
        fuzzer = make_fuzzer()
        trace = fuzzer.shrink(trace)
        length = len(trace.codes)
        # The later moves of an endless game add nothing, so they are not saved.
        if trace.fault and trace.fault.code == Code.ENDLESS and length > fuzzing.LONG_GAME:
            trace = trace._replace(codes=trace.codes[:SHOWN_OF_ENDLESS])
        moves, explained = fuzzer.describe(trace)
        fault = fault if fault.code in LOOPS else explained
        when = f"after {counted(length, 'move')}" if length else "at the start"
        fault = self.found[fault.key] = fault.adding(f" (with {setting}, {when})")
        self.saved[fault.key] = record(Game.of(fuzzer.game), trace.seed, moves, fault)
