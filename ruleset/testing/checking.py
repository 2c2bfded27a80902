"""Checks the names in tests without running them. A misspelt move would pass as `illegal`."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from interpreter.decode.moves import EMPTY, JOIN
from interpreter.ir.spots import PER_CELL, spell_spot
from interpreter.ir.topology import Tiling
from ruleset.compiler.core.probes import MAX_DICE
from ruleset.diagnostics import Diagnostic, SpecError, unknown_name
from ruleset.diagnostics.codes import Code
from ruleset.engine.seeds import MAX_SEED
from ruleset.language import rules
from ruleset.language.check import coerce
from ruleset.language.check.actions import Checker
from ruleset.language.typed import nodes
from ruleset.language.typed.scope import Scope
from ruleset.language.typed.types import Type
from ruleset.language.typed.world import World
from ruleset.spec.load.document import Document
from ruleset.spec.model import params
from ruleset.spec.model.cases import Case, Step
from ruleset.spec.text import names
from ruleset.spec.text.names import fold
from ruleset.spec.text.source import Span, Text

DEFAULT_SEED = 1


def check_cases(document: Document, cases: list[Case], checker: Checker) -> list[Diagnostic]:
    """`checker` has checked the rules for some setting, with or without errors."""
    found: list[Diagnostic] = []
    own: dict[object, Checker] = {}
    for case in cases:
        try:
            collector = checker.collector.copy()
            players = params.settle_players(document.spec, case.players)
            values = params.settle(document.spec, players, case.params, collector)
            errors = collector.errors[len(checker.collector.errors) :] or _errors(
                checker, case, document
            )
            # Nearly all names are the same in every setting, so another is rarely needed.
            if errors and (case.players or case.params or players != checker.world.players):
                key = players, *values.items()
                with suppress(SpecError):
                    if key not in own:
                        own[key] = rules.survey(document.spec, players, values, collector)[1]
                    errors = [*own[key].collector.errors, *_errors(own[key], case, document)]
            found += errors
        except SpecError as error:
            found += error.diagnostics
    return found


def seed_of(case: Case) -> int:
    seed = DEFAULT_SEED if case.seed is None else names.number(case.seed)
    if case.seed and (seed is None or not 0 <= seed <= MAX_SEED):
        raise case.seed.error(Code.SHAPE, f"a seed is a whole number from 0 to {MAX_SEED}")
    return seed or 0


def dice_of(checker: Checker, codes: list[Text]) -> list[nodes.Const]:
    if len(codes) > MAX_DICE:
        raise codes[MAX_DICE].error(Code.LIMIT, f"at most {MAX_DICE} dice can wait to be rolled")
    dice = (coerce.as_item(checker.world, checker.constant(c, Scope.of("`dice`"))) for c in codes)
    return [die for die in dice if isinstance(die, nodes.Const)]


def _errors(checker: Checker, case: Case, document: Document) -> list[Diagnostic]:
    before = checker.collector
    checker.restart(before.copy())
    try:
        with checker.attempt():
            seed_of(case)
        with checker.attempt():
            _one_of(case.phase, checker.world.phases, "a phase")
        for code in case.given:
            with checker.attempt():
                rules.check_given(checker, code)
        for step in case.steps:
            _check_step(checker, step, document)
        return checker.collector.errors[len(before.errors) :]
    finally:
        checker.restart(before)


def _check_step(checker: Checker, step: Step, document: Document) -> None:
    endings = [*(document.spec.end.when if document.spec.end else ()), rules.LAST_PHASE, "none"]
    with checker.attempt():
        dice_of(checker, step.dice)
    with checker.attempt():
        _one_of(step.ended_by, endings, "one of the game's endings")
    for winner in step.winners or ():
        with checker.attempt():
            _one_of(winner, _seats(checker.world), "a player")
    for code in step.expect:
        with checker.attempt():
            coerce.condition(checker.formula(code, Scope.of("`expect`", has_me=True)))
    for move in (*step.play, *(step.legal or ()), *step.illegal):
        with checker.attempt():
            _check_move(checker, move)


def _check_move(checker: Checker, move: Text) -> None:
    name, *words = [Span(move, *word.span()) for word in re.finditer(r"\S+", move)] or [move.span]
    if (comma := move.find("،")) >= 0:
        raise Span(move, comma, comma + 1).error(Code.SYNTAX, "YAML parts a list only at `,`")
    _one_of(name, checker.world.actions, "an action")
    action = checker.actions.get(fold(name.words))
    picks = [pick for pick, _ in action.picks] if action else []
    if (
        checker.collector.hides("pick")
        or action
        and len(picks) < len(checker.written[fold(name.words)].pick)
    ):
        return
    if len(words) != len(picks):
        usage = " ".join([name.words, *(pick.name.upper() for pick in picks)])
        raise move.span.error(Code.CALL, f"write this move as `{usage}`")
    for pick, word in zip(picks, words, strict=True):
        if pick.type.is_scalar:
            _check_pick(checker.world, pick, word)
        elif word.words != EMPTY:
            one = nodes.Variable(pick.name, pick.type.each)
            for part in re.compile(f"[^{JOIN}]+").finditer(move, word.start, word.end):
                _check_pick(checker.world, one, Span(move, *part.span()))


def _check_pick(world: World, pick: nodes.Variable, word: Span) -> None:
    what = f"{pick.type.describe()}, for `{pick.name}`"
    if pick.type.kind == "int":
        if names.number(word.words) is None:
            raise word.error(Code.TYPE, f"`{word.words}` is not {what}")
        return
    # An item may be written `id@zone`, `id@zone#2` or, if it is hidden, `zone#2`.
    found = re.fullmatch(r"(?:(.+)@)?(.+?)(#\d+)?", word.text[word.start : word.end])
    if pick.type.kind == "item" and found and (found[1] or found[3]):
        zone = Span(word.text, word.start + found.start(2), word.start + found.end(2))
        _one_of(zone, (zone.name for zone in world.zones), "a zone")
        if not found[1]:
            return
        word = word._replace(end=word.start + found.end(1))
    _one_of(word, _spellings(world, pick.type), what)


def _spellings(world: World, type: Type) -> Iterator[str]:
    match type.kind:
        case "item":
            yield from (world.symbols[world.items[item].id] for item in world.domain(type))
        case "cell" | "zone":
            yield from (world.zones[zone].name for zone in world.domain(type))
            if type.kind == "cell" and (board := world.board_of(type)).host:
                for alias, site in board.names.items():
                    copies = world.zones[site : board.cells.stop : board.topology.per_copy]
                    yield from (zone.name.removesuffix(zone.short_name) + alias for zone in copies)
        case "placement" | "feature":
            tiling = world.board_of(type).topology
            assert isinstance(tiling, Tiling)
            spots = (divmod(value, PER_CELL[type.kind]) for value in world.domain(type))
            yield from (spell_spot(tiling, type.kind, world.zones[c].name, n) for c, n in spots)
        case "enum":
            yield from (world.symbols[value] for value in world.domain(type))
        case "player":
            yield from _seats(world)
        case _:
            yield from ("true", "false") if type.kind == "bool" else (*world.phases, *world.actions)


def _seats(world: World) -> list[str]:
    return [f"P{seat + 1}" for seat in range(world.most_players)]


def _one_of(word: Span | Text | None, choices: Iterable[str], what: str) -> None:
    word = word.span if isinstance(word, Text) else word
    choices = list(dict.fromkeys(choices))
    if word is not None and fold(word.words) not in map(fold, choices):
        raise unknown_name(word, f"`{word.words}` is not {what}", choices, "write one of")
