"""A game with people in it. A match never changes, so one can be saved before it is shown."""

import secrets
from collections.abc import Sequence
from copy import copy
from itertools import pairwise
from typing import NamedTuple

from interpreter.decode.events import read_events
from ruleset.api import Move, State
from ruleset.bots.names import HUMAN
from ruleset.diagnostics import PlayError, RulesetError, printable
from ruleset.play.loaded_game import LoadedGame
from ruleset.play.truncation import Truncation, explain_truncation
from ruleset.saves.format import MadeMove, SavedGame, Seating, saved_game, state_hash
from ruleset.show.narration import Line, Narrator, events_of


class Refused(RulesetError):
    """What a player asked for cannot be done. The message is fit for them to see."""


class Step:
    """A position, and the move that led to it."""

    def __init__(self, state: State, move: str = "") -> None:
        self.state, self.move = state, move
        self.hash = state_hash(state)
        self.told: dict[int | None, tuple[list[Line], Narrator]] = {}

    @property
    def seen_by_all(self) -> bool:
        """Whether every seat was told all the picks of the move."""
        program, words = self.state.game.program, self.state.last_events
        told = (read_events(program, words, seat)[0].move for seat in range(program.players))
        return all(move and "?" not in move for move in told)


def secret_seed() -> int:
    """Too many to try them all against the cards that one has seen, and still exact in JSON."""
    return secrets.randbits(53)


class Match(NamedTuple):
    """One game with people in it, as a list of steps.

    Each method that changes it returns a new match.

    `revision` goes up with each move, undo and edit, so a request that was made from an old view
    can be recognised. Saved games and the browser call it `changes`.

    When an edit makes a move illegal, the game goes back to before that move. `truncation` then
    says why, and `before_cut` keeps all the moves. Every later edit tries those again, until a
    person changes the game.
    """

    loaded: LoadedGame
    seats: tuple[str, ...]
    sandbox: bool
    steps: tuple[Step, ...]
    revision: int = 0
    truncation: Truncation | None = None
    before_cut: tuple[MadeMove, ...] = ()

    @classmethod
    def begin(cls, loaded: LoadedGame, seats: Sequence[str], sandbox: bool, seed: int) -> "Match":
        """Raises `PlayError`."""
        return cls(loaded, tuple(seats), sandbox, (Step(loaded.game.start(seed)),))

    @property
    def state(self) -> State:
        return self.steps[-1].state

    @property
    def moves(self) -> list[str]:
        return [step.move for step in self.steps[1:]]

    @property
    def made(self) -> list[MadeMove]:
        return [
            MadeMove(move=step.move, player=before.state.player, seen_by_all=step.seen_by_all)
            for before, step in pairwise(self.steps)
        ]

    @property
    def people(self) -> list[int]:
        return [seat for seat, name in enumerate(self.seats) if name == HUMAN]

    @property
    def waits_for_a_bot(self) -> bool:
        return not self.state.over and self.state.player not in self.people

    def played(self, move: Move | str) -> "Match":
        """Raises `Refused` or `PlayError`."""
        steps = *self.steps, _after(self.loaded, self.state, move)
        match = self._replace(steps=steps, revision=self.revision + 1)
        return match if self.waits_for_a_bot else match._replace(truncation=None, before_cut=())

    def last_person(self) -> int | None:
        """Who made the last move that a person made."""
        movers = (step.state.player for step in reversed(self.steps[:-1]))
        return next((seat for seat in movers if seat in self.people), None)

    def may_ask_to_undo(self, seat: int) -> bool:
        moved = self.sandbox and any(step.state.player == seat for step in self.steps[:-1])
        return seat in self.people and (moved or self.last_person() == seat)

    def undone(self, seat: int | None) -> "Match":
        """Without the seat's last move, and all that came after it. Raises `Refused`."""
        say = self.loaded.words.say
        own = [n for n, step in enumerate(self.steps[:-1]) if step.state.player == seat]
        if seat is None or not own:
            raise Refused(say("There is no move to take back."))
        if not self.sandbox:
            cause = self.loaded.undo_rule.refusal([s.state for s in self.steps[own[-1] :]], seat)
            if self.last_person() != seat:
                cause = say("Another person has moved since.")
            if cause:
                told = say("That move cannot be taken back. {cause}", cause=cause)
                raise Refused(f"{told} {say('A game begun with `--sandbox` allows it.')}")
        steps = self.steps[: own[-1] + 1]
        return self._replace(
            steps=steps, revision=self.revision + 1, truncation=None, before_cut=()
        )

    def replayed_under(
        self, loaded: LoadedGame, moves: Sequence[MadeMove] | None = None
    ) -> "Match":
        """The same deal by other rules, as far as the moves are legal. Raises `PlayError`."""
        if moves is None:
            moves = self.before_cut or self.made
        steps, truncation = [Step(loaded.game.start(self.state.seed))], None
        for number, made in enumerate(moves, 1):
            try:
                steps.append(_after(loaded, steps[-1].state, made.move))
            except (Refused, PlayError) as error:
                truncation = explain_truncation(loaded.words, steps[-1].state, number, made, error)
                break
        return self._replace(
            loaded=loaded,
            steps=tuple(steps),
            revision=self.revision + 1,
            truncation=truncation,
            before_cut=tuple(moves) if truncation else (),
        )

    def lines(self, seat: int | None, first: int = 0, stop: int | None = None) -> list[Line]:
        """The story of some steps, as the seat saw it."""
        words, lines = self.loaded.words, list[Line]()
        narrator = Narrator(words, sealed=True)
        for number, step in enumerate(self.steps[:stop]):
            if seat not in step.told:
                narrator = copy(narrator)
                told = map(narrator.line, events_of(words, step.state.last_events, seat))
                step.told[seat] = list(filter(None, told)), narrator
            own, narrator = step.told[seat]
            lines += own if number >= first else ()
        return lines

    def saved(self) -> SavedGame:
        hashes = [step.hash for step in self.steps]
        saved = saved_game(self.loaded.game, self.state.seed, self.moves, hashes)
        begun = self.before_cut or self.last_person() is not None
        saved.table = Seating(
            bots=list(self.seats),
            sandbox=self.sandbox,
            changes=self.revision,
            language=self.loaded.words.language,
            progress="over"
            if self.state.over and not self.truncation
            else "playing"
            if begun
            else "new",
            before_cut=list(self.before_cut) or None,
        )
        return saved


def _after(loaded: LoadedGame, before: State, move: Move | str) -> Step:
    words, state = loaded.words, before.copy()
    if (legal := before.find_legal(move)) is None:
        reason = before.refusal(move, words).text
        typed = words.move(move) if str(move).strip() else ""
        told = words.say("`{move}` cannot be played: {reason}", move=typed[:200], reason=reason)
        raise Refused(printable(told))
    state.play(legal)
    return Step(state, str(legal))
