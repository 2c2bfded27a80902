"""The position of one game, and the moves that led to it."""

from collections.abc import Sequence
from typing import Any, Self, TypeAlias

from interpreter.backends import Named
from interpreter.decode.explain import Refusal, why_illegal
from interpreter.decode.moves import JOIN, Move
from interpreter.decode.phrasing import Wording
from interpreter.errors import Fault
from interpreter.execute.machine import APPLY
from interpreter.ir import NONE
from interpreter.ir.program import Position, Slots
from ruleset.diagnostics import IllegalMove, PlayError, printable
from ruleset.engine.compiled import CompiledGame
from ruleset.engine.faults import play_error
from ruleset.spec.text.names import fold

# A linked list of (the past before, move, events), newest first, which copies of a game share.
# The oldest link is the setup, and has no move. Plain tuples are the quickest to make.
Past: TypeAlias = "tuple[Past | None, Move | None, Sequence[int]]"


def comparable(move: Move | str) -> tuple[tuple[str, ...], ...]:
    """Returns a key that ignores how a move's names are spelt and how its subsets are ordered."""
    return tuple(tuple(sorted(word.split(JOIN))) for word in fold(str(move)).split())


class Playthrough:
    """Makes moves and remembers them. With `watch`, each end of a phase logs the whole state."""

    def __init__(
        self, compiled: CompiledGame, seed: int, now: "Position | Named", watch: bool = False
    ) -> None:
        self.compiled = compiled
        self.seed = seed
        self.watch = watch
        self.past: Past = None, None, now[2]
        self._now: Named = now if len(now) == 4 else (*now, None)
        self._moves: list[Move] | None = None  # the legal moves, once they have been named

    def __getstate__(self) -> dict[str, Any]:
        # Pickle would recurse down the linked list, which can be as long as a game.
        return {**vars(self), "past": [link[1:] for link in self._links()]}

    def __setstate__(self, data: dict[str, Any]) -> None:
        past: Past | None = None
        for move, events in data["past"]:
            past = past, move, events
        vars(self).update(data, past=past)

    def copy(self) -> Self:
        """Returns an independent state. Its future draws are the same as this one's."""
        duplicate = object.__new__(type(self))
        vars(duplicate).update(vars(self))
        return duplicate

    __copy__ = copy

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self.copy()

    @property
    def position(self) -> Position:
        return Position(*self._now[:3])

    @property
    def slots(self) -> Slots:
        """The raw state. Copies share it, so it must not be changed in place."""
        return self._now[0]

    def replace_slots(self, slots: Slots) -> None:
        """Puts another raw state in place of this one. It must have the same legal moves."""
        self._now = slots, *self._now[1:]

    @property
    def player(self) -> int | None:
        """The seat that decides, or None once the game is over."""
        seat = self._now[0][self.compiled.player_slot]
        return None if seat == NONE else seat

    @property
    def over(self) -> bool:
        return not self._now[1]

    @property
    def history(self) -> list[Move]:
        return [move for _, move, _ in self._links() if move]

    @property
    def last_events(self) -> Sequence[int]:
        """The encoded events of the last move, or of the setup if there has been none."""
        return self.past[2]

    def events_by_move(self) -> list[Sequence[int]]:
        """Returns the encoded events of the setup, and then those of each move."""
        return [events for *_, events in self._links()]

    def continues(self, earlier: "Playthrough") -> bool:
        """Whether this is a copy of `earlier`, with or without more moves played on it."""
        link: Past | None = self.past
        while link and link is not earlier.past:
            link = link[0]
        return link is not None

    def moves(self) -> list[Move]:
        """Returns the legal moves, in the order that the spec offers them."""
        moves = self._moves
        if moves is None:
            slots, codes, _, plain = self._now
            moves = self._moves = self.compiled.namer.names(slots, codes, plain)
        return moves[:]

    def play(self, move: Move | str) -> None:
        """Makes a move. If it raises `IllegalMove` or `PlayError`, the state is as it was."""
        compiled, now = self.compiled, self._now
        namer = compiled.namer
        if not isinstance(move, Move) or (code := namer.codes.get(move, NONE)) not in now[1]:
            move, code = self._look_up(move)
        try:
            now = compiled.machine.follow(APPLY, now[0], code, self.watch, namer.plain)
        except Fault as fault:
            raise self.error_for(fault, move) from None
        self._now, self._moves = now, now[3] if namer.always_plain else None
        self.past = self.past, move, now[2]

    def play_index(self, index: int) -> None:
        """Makes the legal move that has this index. It is quicker, as it names no other move.

        The history gets the move's plain name, which may not tell it from another that is legal.
        """
        compiled, code = self.compiled, self._now[1][index]
        try:
            now = compiled.machine.follow(
                APPLY, self._now[0], code, self.watch, compiled.namer.plain
            )
        except Fault as fault:
            raise self.error_for(fault, self.moves()[index]) from None
        self._now, self._moves = now, None
        self.past = self.past, compiled.namer.decode(code).move, now[2]

    def find_legal(self, move: Move | str) -> Move | None:
        """Returns the legal move that `move` is a spelling of, or None if there is none."""
        if not isinstance(move, Move):
            action, *picks = str(move).split() or [""]
            move = Move(action, tuple(picks))
        moves = self.moves()
        if move in moves:
            return move
        wanted = comparable(self.compiled.respelt(move))
        return next((legal for legal in moves if comparable(legal) == wanted), None)

    def why_illegal(self, move: Move | str) -> str | None:
        """Names the rule that refuses a move, or returns None if the move is legal."""
        if self.find_legal(move):
            return None
        return self.refusal(move, Wording(self.compiled.program)).text

    def refusal(self, move: Move | str, wording: Wording) -> Refusal:
        """Explains why an illegal move is refused, in the language of `wording`."""
        machine, words = self.compiled.machine, self.compiled.respelt(move).split()
        try:
            return why_illegal(machine, self.slots, words, self.moves(), fold, wording)
        except Fault as fault:
            return Refusal(fault.site.message)

    def error_for(self, fault: Fault, *attempted: Move) -> PlayError:
        """Makes the error for a fault here, with the seed and the moves that reproduce it."""
        return play_error(fault, self.seed, [str(move) for move in (*self.history, *attempted)])

    def _look_up(self, move: Move | str) -> tuple[Move, int]:
        moves = self._moves or self.moves()
        try:
            index = moves.index(move)  # type: ignore[arg-type]
        except ValueError:
            if (legal := self.find_legal(move)) is None:
                message = printable(f"`{move}` cannot be played: {self.why_illegal(move)}")
                raise IllegalMove(message) from None
            index = moves.index(legal)
        return moves[index], self._now[1][index]

    def _links(self) -> list[Past]:
        """Returns the links of `past`, oldest first."""
        links = [self.past]
        while before := links[-1][0]:
            links.append(before)
        return links[::-1]
