"""Plays a saved game again, and stops at the first thing that differs or goes wrong."""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from interpreter.execute.runner import Engine
from interpreter.ir.program import Position
from ruleset.api import Game, State
from ruleset.diagnostics import Diagnostic, PlayError, RulesetError, SpecError
from ruleset.diagnostics.codes import Code
from ruleset.engine import policy
from ruleset.engine.compiled import CompiledGame
from ruleset.engine.faults import fault_in
from ruleset.engine.probe import Probe
from ruleset.saves.format import SavedGame, facts, place_of, state_hash
from ruleset.spec.load import files
from ruleset.spec.load.document import Document
from ruleset.spec.text.source import Source

SHOWN_DIFFERENCES = 4
SHOWN_ITEMS = 5
EDITED = " than the one saved, so the file was edited or damaged"


class Replay(NamedTuple):
    """The result of a replay. `state` is as far as the game got.

    `differs_at` is the number of the first move that went otherwise than it was saved. Moves count
    from 1, and the setup is 0.
    """

    state: State | None
    problem: RulesetError | None = None
    differs_at: int | None = None


def replay(
    saved: SavedGame,
    source: Source,
    edited: Document | None = None,
    params: Mapping[str, object] | None = None,
    engine: Engine = "auto",
) -> Replay:
    """Plays the saved moves under the saved spec, or under `edited`.

    An edited spec brings its own defaults, so only the params that the user had set are carried
    over.
    """
    changed = edited is not None or bool(params)
    given = {name: saved.params[name] for name in (saved.set if edited else saved.params)}
    make = Probe if saved.finding else CompiledGame
    try:
        document = edited or saved.document()
        game = Game.of(make(document, saved.players, {**given, **(params or {})}, engine))
    except SpecError as error:
        if changed:
            raise
        first = error.diagnostics[0]
        message = f"the game does not fit the spec saved with it: {first.message} ({first.place})"
        raise place_of(source, "format").error(Code.BAD_SAVE, message) from None
    state, number = None, 0
    try:
        state = game.start(saved.seed, watch=True)
        for number, move in enumerate([None, *saved.moves]):
            if move is not None:
                if cause := state.why_illegal(move):
                    return _differs(saved, source, state, number, f"cannot be played: {cause}")
                state.play(move)
            if number < len(saved.hashes) and state_hash(state) != saved.hashes[number]:
                how = changed and _differences(saved, number, state) or EDITED
                return _differs(saved, source, state, number, f"gives another position{how}")
        if saved.finding and isinstance(game.compiled, Probe):
            number += 1
            game.compiled.check_assertions(state, saved.finding.line)
    except PlayError as error:
        unforeseen = number if number < len(saved.hashes) else None
        return Replay(_stuck_state(game, state, error) or state, error, unforeseen)
    if saved.finding and not changed:
        return Replay(state, SpecError([_finding(saved)]))
    return Replay(state)


def edited_since(saved: SavedGame) -> str | None:
    """Returns the name of the spec's file, if it still exists and has been edited."""
    name = saved.spec[0].name
    with suppress(SpecError):
        if name.lower().endswith(files.YAML) and os.path.isfile(name):
            now = [source.text for source in files.read(Path(name)).sources]
            return name if now != [file.text for file in saved.spec] else None
    return None


def shows_fault(saved: SavedGame) -> bool:
    """Whether the game was saved with a fault that a clean replay proves to be gone.

    The saved moves cannot prove that a leak is gone, or that an endless game now ends.
    """
    assertion = saved.finding is not None and saved.finding.code in (Code.HOLDS, Code.INVARIANT)
    return assertion or len(saved.hashes) == len(saved.moves)


def _stuck_state(game: Game, before: State | None, error: PlayError) -> State | None:
    """Returns the position in which a player had no move, if that is the error.

    That state can be shown, but not played on.
    """
    fault = fault_in(error)
    if not (fault and fault.slots and fault.site.code == Code.STUCK):
        return None
    stuck = State(game, error.seed, Position(fault.slots, [], fault.events))
    if before:
        stuck.past = before.past, before.find_legal(error.moves[-1]), fault.events
    return stuck


def _differs(saved: SavedGame, source: Source, state: State, number: int, how: str) -> Replay:
    what = f"move {number}, `{saved.moves[number - 1]}`," if number else "the setup"
    place = place_of(source, "moves", number - 1) if number else place_of(source, "seed")
    return Replay(state, place.error(Code.DIFFERS, f"{what} {how}"), number)


def _differences(saved: SavedGame, number: int, state: State) -> str:
    """Says how the position after move `number` differs from that under the saved spec."""
    with suppress(RulesetError):
        game = Game(saved.document(), saved.players, saved.params, policy.BRIEF_USE)
        before = game.start(saved.seed)
        for move in saved.moves[:number]:
            before.play(move)
        of_vars, of_zones, of_items, of_flow = map(_compare, facts(before), facts(state))
        # Scores and vars say more than the piles that follow from them, so they come first.
        found = [*of_vars, *of_flow, *of_zones] or of_items
        shown = [*found[:SHOWN_DIFFERENCES], "…"] if found[SHOWN_DIFFERENCES:] else found
        return ": " + "; ".join(shown) if shown else ""
    return ""


def _compare(old: Mapping[str, Any], new: Mapping[str, Any]) -> list[str]:
    """Returns a phrase for each value that differs, such as `P1.score is 3, not 2`."""
    pairs = ((name, old.get(name), new.get(name)) for name in {**old, **new})
    return [
        f"{name} is {_spelt(now, was)}, not {_spelt(was, now)}"
        for name, was, now in pairs
        if was != now
    ]


def _spelt(value: Any, other: Any) -> str:
    """Words a value. A missing one is written as empty, false or 0, by the type of `other`."""
    if value is None:
        value = "none" if isinstance(other, str) else type(other)()
    if isinstance(value, list):
        more = f", … {len(value)} in all" if len(value) > SHOWN_ITEMS else ""
        return f"[{', '.join(value[:SHOWN_ITEMS])}{more}]"
    return str(value).lower() if isinstance(value, bool) else str(value)


def _finding(saved: SavedGame) -> Diagnostic:
    assert saved.finding
    found = Diagnostic(**saved.finding.model_dump())
    text = next((file.text for file in saved.spec if file.name == found.file), "")
    return found._replace(source=Source(found.file, text).line(found.line))
