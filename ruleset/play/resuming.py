"""Resumes a saved game, under its own rules or under those of an edited spec."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ruleset.bots.names import HUMAN, BotError, read_names
from ruleset.diagnostics import RulesetError, SpecError
from ruleset.diagnostics.codes import Code
from ruleset.engine import policy
from ruleset.play.loaded_game import LoadedGame, LoadOptions
from ruleset.play.match import Match
from ruleset.saves.format import MadeMove, SavedGame, place_of
from ruleset.spec.text.source import Source


def resumed(
    saved: SavedGame, source: Source, loaded: LoadedGame, seats: Sequence[str], sandbox: bool
) -> tuple[Match, bool]:
    """Plays a saved game's moves again. Returns the match, and whether the rules have changed.

    Under the same rules, every position must match its saved hash. Under edited rules, the match
    stops before the first move that is no longer legal.
    """
    game, first = loaded.game, saved.spec[0]
    edited = loaded.texts != [file.text for file in saved.spec] or game.params != saved.params
    if edited and Path(first.name).stem != Path(game.compiled.document.name).stem:
        _refuse_another_game(saved, source, game.name)
    completed = max(0, len(saved.hashes) - 1)  # a last move that failed has no hash
    made = [MadeMove(move=move) for move in saved.moves[:completed]]
    before_cut = saved.table and saved.table.before_cut
    start = Match.begin(loaded, seats, sandbox, saved.seed)
    match = start.replayed_under(loaded, before_cut or made)
    if edited and match.truncation and not before_cut:
        match = start.replayed_under(loaded, _as_made(saved, made))
    if not edited:
        # Bots may have moved since the game was cut short, so check the moves as saved.
        played = start.replayed_under(loaded, made) if before_cut else match
        if played.truncation or [step.hash for step in played.steps] != saved.hashes:
            message = "the moves do not give the positions that were saved, so the file was edited"
            raise place_of(source, "moves").error(Code.BAD_SAVE, message)
        match = match._replace(steps=played.steps) if match.truncation else match
    # The modulus keeps later revisions below 2⁵³, past which a JSON number is not exact.
    revision = saved.table.changes % 2**52 if saved.table else completed
    if saved.table:
        notes = (note for note in saved.table.notes or () if note.seat < len(seats))
        match = match._replace(names=tuple(saved.table.names or ()), notes=tuple(notes))
    return match._replace(revision=revision + edited), edited


def _as_made(saved: SavedGame, moves: list[MadeMove]) -> list[MadeMove]:
    """Plays the moves under the saved rules, to learn who made each and who saw it."""
    with suppress(RulesetError):
        old = LoadedGame.of(
            saved.document(), saved.players, LoadOptions(saved.params, policy.BRIEF_USE)
        )
        made = Match.begin(old, (), False, saved.seed).replayed_under(old, moves).made
        return [*made, *moves[len(made) :]]
    return moves


def saved_bots(saved: SavedGame, source: Source) -> str | None:
    """Returns the saved seats, written as for `--bots`. Raises `SpecError`.

    It refuses a user's own bot, because a file from a stranger must not choose what code is run.
    """
    if saved.table is None:
        return None
    names = ",".join(saved.table.bots)
    try:
        bots = ["random" if name == HUMAN else name for name in saved.table.bots]
        seats = read_names(bots, saved.players, None)
    except BotError:
        raise place_of(source, "table").error(Code.BAD_SAVE, "`table` is damaged") from None
    if any(seat.kind == "own" for seat in seats):
        message = f"this game had a bot that is a program; to run it again, add `--bots {names}`"
        raise place_of(source, "table").error(Code.BAD_OPTION, message)
    return names


def _refuse_another_game(saved: SavedGame, source: Source, name: str) -> None:
    try:
        theirs = str(saved.document().spec.name)
    except SpecError:
        raise place_of(source, "spec").error(Code.BAD_SAVE, "`spec` is damaged") from None
    if theirs != name:
        raise place_of(source, "spec").error(
            Code.BAD_OPTION, f"this is a game of {theirs}, not {name}"
        )
