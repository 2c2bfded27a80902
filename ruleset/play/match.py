"""A game with people in it. A match is immutable, so one can be saved before it is shown."""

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
from ruleset.saves.format import (
    MadeMove,
    Note,
    Progress,
    SavedGame,
    Seating,
    saved_game,
    state_hash,
)
from ruleset.show.narration import Line, Narrator, events_of

MOST_NOTES = 200  # for each seat


class Refused(RulesetError):
    """A player's request cannot be carried out. The message is safe to show to that player."""


class MatchStep:
    """A position in a match, and the move that led to it."""

    def __init__(self, state: State, move: str = "") -> None:
        self.state, self.move = state, move
        self.hash = state_hash(state)
        # A cache, by seat: this step's lines of the log, and the narrator as it was after them.
        self.narrated: dict[int | None, tuple[list[Line], Narrator]] = {}

    @property
    def seen_by_all(self) -> bool:
        """Whether every seat was told all the picks of the move."""
        program, words = self.state.game.program, self.state.last_events
        as_seen = (read_events(program, words, seat)[0].move for seat in range(program.players))
        return all(move and "?" not in move for move in as_seen)


def secret_seed() -> int:
    """Returns a seed that a player cannot find by trying seeds against the cards they have seen.

    It has 53 bits, which is the most that a JSON number holds exactly.
    """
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
    steps: tuple[MatchStep, ...]
    revision: int = 0
    truncation: Truncation | None = None
    before_cut: tuple[MadeMove, ...] = ()
    names: tuple[str, ...] = ()  # what the people call themselves, by seat, once one has said
    notes: tuple[Note, ...] = ()

    @classmethod
    def begin(cls, loaded: LoadedGame, seats: Sequence[str], sandbox: bool, seed: int) -> "Match":
        """Deals a new game. Raises `PlayError`."""
        return cls(loaded, tuple(seats), sandbox, (MatchStep(loaded.game.start(seed)),))

    @property
    def state(self) -> State:
        return self.steps[-1].state

    @property
    def moves(self) -> list[str]:
        return [step.move for step in self.steps[1:]]

    @property
    def made(self) -> list[MadeMove]:
        """The moves, each with who made it and whether every seat saw its picks."""
        return [
            MadeMove(move=step.move, player=before.state.player, seen_by_all=step.seen_by_all)
            for before, step in pairwise(self.steps)
        ]

    @property
    def people(self) -> list[int]:
        """The seats that people have."""
        return [seat for seat, name in enumerate(self.seats) if name == HUMAN]

    @property
    def waits_for_a_bot(self) -> bool:
        return not self.state.over and self.state.player not in self.people

    def played(self, move: Move | str) -> "Match":
        """Returns the match after one more move. Raises `Refused` or `PlayError`."""
        steps = *self.steps, _after(self.loaded, self.state, move)
        match = self._replace(steps=steps, revision=self.revision + 1)
        return match if self.waits_for_a_bot else match._replace(truncation=None, before_cut=())

    def name_of(self, seat: int) -> str:
        return self.names[seat] if seat < len(self.names) else ""

    def named(self, seat: int, name: str) -> "Match":
        """Returns the match with a new name for a seat. Raises `Refused` if another has it."""
        names = [self.name_of(other) for other in range(len(self.seats))]
        taken = [names[n] or self.loaded.words.seat(n) for n in range(len(names)) if n != seat]
        if name.casefold() in map(str.casefold, taken):
            raise Refused(self.loaded.words.say("Another player has that name."))
        names[seat] = name
        return self._replace(names=tuple(names))

    def noted(self, note: Note) -> "Match":
        """Returns the match with one more note. Raises `Refused`."""
        say = self.loaded.words.say
        if note.step >= len(self.steps):
            raise Refused(say("The game has moved on. Look again."))
        if sum(other.seat == note.seat for other in self.notes) >= MOST_NOTES:
            raise Refused(say("A player can leave {count} notes in a game.", count=MOST_NOTES))
        return self._replace(notes=(*self.notes, note))

    def last_person(self) -> int | None:
        """Returns the seat of the person who moved last, or None if no person has moved."""
        movers = (step.state.player for step in reversed(self.steps[:-1]))
        return next((seat for seat in movers if seat in self.people), None)

    def may_ask_to_undo(self, seat: int) -> bool:
        moved = self.sandbox and any(step.state.player == seat for step in self.steps[:-1])
        return seat in self.people and (moved or self.last_person() == seat)

    def undone(self, seat: int | None) -> "Match":
        """Returns the match as it was before the seat's last move. Raises `Refused`."""
        say = self.loaded.words.say
        decisions = [n for n, step in enumerate(self.steps[:-1]) if step.state.player == seat]
        if seat is None or not decisions:
            raise Refused(say("There is no move to take back."))
        if not self.sandbox:
            cause = self.loaded.undo_rule.refusal(
                [s.state for s in self.steps[decisions[-1] :]], seat
            )
            if self.last_person() != seat:
                cause = say("Another person has moved since.")
            if cause:
                refusal = say("That move cannot be taken back. {cause}", cause=cause)
                raise Refused(f"{refusal} {say('A game begun with `--sandbox` allows it.')}")
        steps = self.steps[: decisions[-1] + 1]
        # A note on a move that is taken back is kept, with the last move that stands.
        notes = (n.model_copy(update={"step": min(n.step, decisions[-1])}) for n in self.notes)
        match = self._replace(steps=steps, revision=self.revision + 1, notes=tuple(notes))
        return match._replace(truncation=None, before_cut=())

    def replayed_under(
        self, loaded: LoadedGame, moves: Sequence[MadeMove] | None = None
    ) -> "Match":
        """Plays the same seed and moves under other rules, for as long as the moves are legal.

        `moves` defaults to this match's own. It raises `PlayError` if the new setup fails.
        """
        if moves is None:
            moves = self.before_cut or self.made
        steps, truncation = [MatchStep(loaded.game.start(self.state.seed))], None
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
        """Returns the log of the steps from `first` up to `stop`, as the seat saw them."""
        return [line for own in self.lines_by_step(seat, stop)[first:] for line in own]

    def lines_by_step(self, seat: int | None, stop: int | None = None) -> list[list[Line]]:
        words, lines = self.loaded.words, []
        narrator = Narrator(words, sealed=True)
        for step in self.steps[:stop]:
            if seat not in step.narrated:
                narrator = copy(narrator)
                new_lines = map(narrator.line, events_of(words, step.state.last_events, seat))
                step.narrated[seat] = list(filter(None, new_lines)), narrator
            step_lines, narrator = step.narrated[seat]
            lines.append(step_lines)
        return lines

    def saved(self) -> SavedGame:
        hashes = [step.hash for step in self.steps]
        saved = saved_game(self.loaded.game, self.state.seed, self.moves, hashes)
        progress: Progress = "new"
        if self.state.over and not self.truncation:
            progress = "over"
        elif self.before_cut or self.last_person() is not None:
            progress = "playing"
        saved.table = Seating(
            bots=list(self.seats),
            sandbox=self.sandbox,
            changes=self.revision,
            language=self.loaded.words.language,
            progress=progress,
            before_cut=list(self.before_cut) or None,
            names=list(self.names) or None,
            notes=list(self.notes) or None,
        )
        return saved


def _after(loaded: LoadedGame, before: State, move: Move | str) -> MatchStep:
    words, state = loaded.words, before.copy()
    if (legal := before.find_legal(move)) is None:
        reason = before.refusal(move, words).text
        typed = words.move(move) if str(move).strip() else ""
        message = words.say("`{move}` cannot be played: {reason}", move=typed[:200], reason=reason)
        raise Refused(printable(message))
    state.play(legal)
    return MatchStep(state, str(legal))
