"""Validates one spec: reads it, checks it at each setting, and plays it."""

import gc
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from interpreter.runner import Engine
from ruleset.api.probe import Probe
from ruleset.diagnostics import Diagnostic, SpecError, counted, in_order
from ruleset.lab.sides import WORTH_COMPILING
from ruleset.language import rules
from ruleset.saves.format import SavedGame, record
from ruleset.spec import files, params
from ruleset.spec.cases import read_cases
from ruleset.spec.document import Document
from ruleset.spec.text import Text
from ruleset.testing.checking import check_cases
from ruleset.testing.coverage import Coverage
from ruleset.validate import playouts
from ruleset.validate.leaks import LeakCheck
from ruleset.validate.playouts import Played, Playouts
from ruleset.validate.renames import blame_declarations
from ruleset.validate.secrecy import Secrecy
from ruleset.validate.settings import Setting, blame_options, extremes
from ruleset.validate.silence import is_silenced, useless_comments
from ruleset.validate.unused import never_offered, never_reached, unused_names

THOROUGH = 1000  # games, from which on each param's ends are tried at every number of players
SHOWN_OF_ENDLESS = 200  # moves
LOOPS = ("no-end", "no-decision")


class Options(NamedTuple):
    """`playouts` is a number of games in all. None is as many as a short while allows."""

    players: Text | None = None
    params: Mapping[str, object] = {}
    playouts: int | None = None
    seed: int = 0
    engine: Engine = "auto"


class Report(NamedTuple):
    """`saved` has the game that shows a diagnostic, by its `key`."""

    diagnostics: list[Diagnostic]
    saved: dict[object, SavedGame] = {}
    games: int = 0


def validate(path: Path, options: Options) -> Report:
    try:
        return _Validator(files.read(path), options).report()
    except SpecError as error:
        return Report(error.diagnostics)


class _Validator:
    def __init__(self, document: Document, options: Options) -> None:
        self.document = document
        self.options = options
        self.found: dict[object, Diagnostic] = {}
        self.saved: dict[object, SavedGame] = {}
        self.reached: set[str] = set()
        self.coverage = Coverage()
        self.games = 0
        self.spare = playouts.SPARE_STEPS  # 0 ends the playouts
        # What was never reached, or never fired, says nothing once a fault has stood in the way.
        self.graphs_sound = self.games_sound = True

    def report(self) -> Report:
        document, options = self.document, self.options
        self.add([*document.damage.warnings, *useless_comments(document)])
        try:
            first = self.compile(options.players, {})
        except SpecError as error:
            errors = blame_options(document, options.players, options.params, error.diagnostics)
            self.add(blame_declarations(document, [*errors, *self.test_errors(None)]))
            return Report(in_order(self.found.values()))
        self.secrecy = Secrecy(first.rules)
        self.add([*self.secrecy.warnings, *never_offered(first.rules, document.name)])
        self.add(blame_declarations(document, self.test_errors(first)))
        with first.compiler.checking() as checker:
            self.add(unused_names(document, checker))
        if document.spec.look is not None or document.spec.text is not None:
            from ruleset.validate.wording import check_wording

            self.add(check_wording(first))
        self.check_settings(first)
        if self.graphs_sound:
            self.add(never_reached(document, self.reached))
        if self.graphs_sound and self.games_sound:
            lines = {(found.file, found.line) for found in self.found.values()}
            notes = self.coverage.never_fired(self.games)
            self.add([note for note in notes if (note.file, note.line) not in lines])
        return Report(in_order(self.found.values()), self.saved, self.games)

    def compile(self, players: int | Text | None, extreme: Mapping[str, object]) -> Probe:
        given = {**self.options.params, **extreme}
        return Probe(self.document, players, given, self.options.engine, playouts.MOST_STEPS)

    def add(self, diagnostics: Iterable[Diagnostic], setting: str = "") -> None:
        for found in diagnostics:
            if not is_silenced(self.document, found):
                says_setting = setting and found.code != "require"
                self.found.setdefault(
                    found.key, found.adding(f" (with {setting})" * bool(says_setting))
                )

    def test_errors(self, game: Probe | None) -> list[Diagnostic]:
        """With no game the rules have errors, and the tests are checked against what is sound."""
        document, damage = self.document, self.document.damage.copy()
        errors: list[Diagnostic] = []
        with suppress(SpecError):
            cases = read_cases(document.spec, damage)
            if game:
                with game.compiler.checking() as checker:
                    errors = check_cases(document, cases, checker)
            elif cases:
                players = params.player_counts(document.spec).start
                values = params.settle(document.spec, players, {}, damage)
                checker = rules.survey(document.spec, players, values, damage)[1]
                errors = check_cases(document, cases, checker)
        return [*damage.errors, *errors]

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
        from ruleset.validate.flow import FlowCheck  # networkx is slow to import

        if self.document.spec.goals is not None and not setting.extreme:
            from ruleset.lab.checks import goal_mistakes

            self.add(goal_mistakes(self.document, game))
        flow = FlowCheck(game.program, game.rules)
        self.reached |= flow.reached
        loops = flow.endless()
        self.add(loops, str(setting) if number else "")
        if any(found.severity == "error" for found in loops):
            self.graphs_sound = False
        elif self.options.playouts != 0 and self.spare > 0:
            self.play(game, setting, number, settings)

    def play(self, game: Probe, setting: Setting, number: int, settings: int) -> None:
        total, steps = self.options.playouts, playouts.USUAL_STEPS // settings
        games = None if total is None else total // settings + (number < total % settings)
        if (games or 0) >= WORTH_COMPILING:
            game.machine.go_native()
        elif game.machine.engine == "auto":
            game.machine.engine = "python"
        leaks = LeakCheck(game, self.secrecy)
        # What is hidden hardly depends on the params, and looking is dear.
        looks = leaks.has_secrets and (
            not setting.extreme or total is not None or self.secrecy.suspects
        )
        player = Playouts(game, leaks if looks else None, self.spare)
        player.play(self.options.seed + number, games, steps)
        self.games += player.games
        if total is None:
            self.spare = max(1, self.spare - max(0, player.spent - steps))
        self.coverage.add(game, player.fired)
        for played in player.findings.values():
            self.add_finding(player, played, setting)
        if player.cut_short:
            self.games_sound, self.spare = False, 0
            moves = counted(len(player.cut_short.codes), "move")
            message = f"a random game was still going after {moves}, so the playouts stop there"
            self.add([self.document.spec.name.warning("too-long", message)], str(setting))

    def add_finding(self, player: Playouts, played: Played, setting: Setting) -> None:
        fault = played.fault
        assert fault
        self.games_sound &= fault.code == "leak"
        if fault.code == "endless":
            self.spare = 0  # each further proof would cost as much
            # What reading suspected says more about the cause than where the count ran out.
            loops = [found for found in self.found.values() if found.code in LOOPS]
            loops = [found for found in loops if found.line == fault.line] or loops
            if loops and loops[0].severity == "warning":
                fault = self.found.pop(loops[0].key)._replace(severity="error")
        if fault.key in self.saved or is_silenced(self.document, fault):
            return
        played = player.shortest(played)
        length = len(played.codes)
        # The rest of a game that will not end is only more of the same.
        if played.fault and played.fault.code == "endless" and length > playouts.LONG_GAME:
            played = played._replace(codes=played.codes[:SHOWN_OF_ENDLESS])
        moves, explained = player.retell(played)
        fault = fault if fault.code in LOOPS else explained
        when = f"after {counted(length, 'move')}" if length else "at the start"
        fault = self.found[fault.key] = fault.adding(f" (with {setting}, {when})")
        self.saved[fault.key] = record(player.game, played.seed, moves, fault)
