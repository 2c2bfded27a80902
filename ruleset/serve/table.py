"""Runs one match on the server. Every change is saved before anyone is told of it."""

import asyncio
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from ruleset.api import Move, State
from ruleset.diagnostics import PlayError, RulesetError, printable
from ruleset.play.autosave import Autosave, Unsaved
from ruleset.play.loaded_game import LoadedGame
from ruleset.play.match import Match, Refused
from ruleset.serve.layout import Packed
from ruleset.serve.scene import Notice, Scene
from ruleset.serve.table_bots import TableBots

RETRY_SECONDS = 1.0
HINT_BOT = "mcts"


class SpecEdit(NamedTuple):
    """The latest edit of the spec, which is remembered until a person next moves.

    `kept` is the backup of the game from before it, and `revision` is the match's just after it.
    """

    kept: str
    revision: int


def report(message: object) -> None:
    """Prints a message in the host's terminal."""
    print(message, file=sys.stderr, flush=True)


class GameTable:
    """Makes a match's changes one at a time, and lets its bots play.

    With no `autosave`, it only shows a saved game.
    """

    def __init__(self, match: Match, autosave: Autosave | None, pause: float) -> None:
        self.match, self.autosave, self.pause = match, autosave, pause
        self.spec_error = ""
        self.closed = False  # by the host, or because the server is stopping
        self._fault: Notice | None = None  # why the bots have stopped
        self._edit: SpecEdit | None = None
        self._scenes: dict[int, Scene] = {}
        self._lock = asyncio.Lock()
        self._changed = asyncio.Event()
        self._bots: asyncio.Task[None] | None = None
        self._table_bots = TableBots(match.loaded.game, match.seats)
        self._hint: tuple[State, asyncio.Task[Move | str]] | None = None

    @property
    def is_revealed(self) -> bool:
        return self.match.state.over or self.autosave is None

    def scene(self, seat: int) -> Scene:
        if seat not in self._scenes:
            self._scenes[seat] = self.scene_at(seat, len(self.match.steps) - 1)
        return self._scenes[seat]

    def scene_at(self, seat: int, step: int) -> Scene:
        notices, live = self._notices(seat), self.autosave is not None
        return Scene(self.match, seat, step, self.is_revealed, live, notices)

    async def next_view(self, seat: int, stamp: str, seconds: float) -> Packed:
        """Returns the seat's view once its stamp differs from `stamp`, or after `seconds`."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while self.scene(seat).packed.stamp == stamp and not self.closed:
                    await self._changed.wait()
        return self.scene(seat).packed

    def publish(self) -> None:
        """Wakes the requests that wait for a view, and starts the bots if it is their turn."""
        self._scenes = {}
        self._changed.set()
        self._changed = asyncio.Event()
        waits = self.match.waits_for_a_bot and self.autosave and not (self._fault or self.closed)
        if waits and (self._bots is None or self._bots.done()):
            self._bots = asyncio.create_task(self._let_bots_play())

    def check(self, revision: int) -> None:
        """Refuses a request that was made from an old view."""
        if revision != self.match.revision:
            raise Refused(self.match.loaded.words.say("The game has moved on. Look again."))

    async def request(
        self, revision: int, make: Callable[[Match], Match], keep: bool = False
    ) -> None:
        """Makes a change that a person asked for. If it raises `RulesetError`, nothing changes.

        `make` returns the new match from the old one. With `keep`, the old one is backed up first.
        """
        async with self._lock:
            self.check(revision)
            await self._commit(make, keep)
            self._edit, self._fault = None, None
            self.publish()

    async def annotate(self, make: Callable[[Match], Match]) -> None:
        """Saves a name or a note. The revision stays, so nobody's half-made move is refused."""
        async with self._lock:
            await self._commit(make)
            self.publish()

    async def hint(self) -> Move | str:
        """Returns what a bot would play now, knowing only what the deciding player knows."""
        state = self.match.state
        if self._hint is None or self._hint[0] is not state:
            # The game's own seed would make the hint depend on what the player cannot see.
            bots, anew = TableBots(state.game, [HINT_BOT]), State(state.game, 0, state.position)
            self._hint = state, asyncio.create_task(bots.choose(anew))
        return await asyncio.shield(self._hint[1])

    async def _commit(self, make: Callable[[Match], Match], keep: bool = False) -> str:
        """Makes a change and saves it, on a worker thread. Returns the backup's name, or ""."""
        if (autosave := self.autosave) is None:
            raise Refused(self.match.loaded.words.say("A saved game can only be looked at."))

        def work(before: Match) -> tuple[Match, str]:
            match = make(before)
            kept = autosave.keep() if keep else None
            autosave.write(match)
            return match, str(kept or "")

        self.match, kept = await asyncio.to_thread(work, self.match)
        asyncio.get_running_loop().call_soon(autosave.tidy)
        return kept

    async def _let_bots_play(self) -> None:
        while (match := self.match).waits_for_a_bot and not (self._fault or self.closed):
            try:
                if self._table_bots.game is not match.loaded.game:
                    self._table_bots.close()
                    self._table_bots = TableBots(match.loaded.game, match.seats)
                pause = asyncio.sleep(self.pause if match.people else 0)
                move, _ = await asyncio.gather(self._table_bots.choose(match.state), pause)
                await self._play_for_a_bot(match, str(move))
            except Exception as error:
                if self.match.steps is match.steps:
                    self._stall(match, error)
            self.publish()

    async def _play_for_a_bot(self, match: Match, move: str) -> None:
        """Makes a bot's move, and tries again for as long as saving it fails."""
        while not self.closed:
            try:
                async with self._lock:
                    if self.match.steps is match.steps:
                        await self._commit(lambda now: now.played(move))
                        self._fault = None
                return
            except Unsaved as error:
                if not self._fault:
                    self._stall(match, error)
                    self.publish()
            await asyncio.sleep(RETRY_SECONDS)

    def _stall(self, match: Match, error: Exception) -> None:
        """Stops the bots, and tells the seats so.

        The whole error goes only to the host's terminal, because it may give the seed.
        """
        words = match.loaded.words
        report(error if isinstance(error, RulesetError) else printable(f"error: {error!r}"))
        title = words.say(
            "{who} cannot go on. The terminal says why.", who=words.seat(match.state.player or 0)
        )
        detail = str(error.diagnostic) if isinstance(error, PlayError) else ""
        self._fault = Notice("error", title, detail)

    async def adopt(self, loaded: LoadedGame) -> None:
        """Replays the match under new rules. If it raises `RulesetError`, nothing changes."""
        async with self._lock:
            edit, was_truncated = self._edit, self.match.truncation
            is_kept = edit is not None and edit.revision == self.match.revision
            kept = await self._commit(lambda match: match.replayed_under(loaded), keep=not is_kept)
            kept = edit.kept if edit and (was_truncated or not kept) else kept
            self._edit, self._fault = SpecEdit(kept, self.match.revision), None
            self.spec_error = ""
            self.publish()

    @property
    def kept(self) -> str:
        return self._edit.kept if self._edit else ""

    def _notices(self, seat: int) -> list[Notice]:
        say, notices = self.match.loaded.words.say, []
        if self.spec_error:
            title = say("The spec has an error, so the game goes on by the rules from before.")
            notices.append(Notice("error", title, self.spec_error))
        if self._fault:
            notices.append(self._fault)
        if truncation := self.match.truncation:
            what = say(
                "The rules have changed, and the game goes on from before move {number}.",
                number=truncation.number,
            )
            later = say("The later moves come back if an edit allows them before a person moves.")
            secret = say("The rule is not named, because it could tell a secret.")
            notices.append(Notice("note", f"{what} {later}", truncation.reason_for(seat) or secret))
        elif self._edit and not self.spec_error:
            what = say("The rules have changed, and every move still stands.")
            kept = say("The game from before the edit is kept.")
            notices.append(Notice("note", f"{what} {kept}"))
        return notices
