"""Holds all the tables of one spec, and reloads the spec when it is edited."""

import asyncio
from collections.abc import Sequence
from pathlib import Path

from ruleset.bots.lineup import strategies_of
from ruleset.bots.names import BUILT_IN, HUMAN
from ruleset.diagnostics import PlayError, RulesetError, printable
from ruleset.engine.compiled import CompiledGame
from ruleset.language import rules
from ruleset.play.autosave import Autosave, save_new_match
from ruleset.play.loaded_game import LoadedGame
from ruleset.play.match import Match, Refused, secret_seed
from ruleset.saves.paths import MOST_TABLES, table_path
from ruleset.serve.layout import Json, layout_of
from ruleset.serve.links import Links
from ruleset.serve.table import GameTable, report
from ruleset.spec.load import files
from ruleset.spec.load.document import Document

SHOWN_ERRORS = 2000  # characters
TRAINED = "trained:100"


class Room:
    """The tables of one server. `spec` is the file to reload, or None if there is none."""

    def __init__(self, loaded: LoadedGame, spec: Path | None, links: Links, pause: float) -> None:
        self.spec, self.links, self.pause = spec, links, pause
        self.load_options = loaded.load_options
        self.loaded_games = {loaded.game.players: loaded}
        self.tables: dict[int, GameTable] = {}  # by number, without those that could not be resumed
        self.seats: dict[str, tuple[GameTable, int]] = {}  # by token
        self._counts: tuple[CompiledGame, list[int]] | None = None
        self._loading = asyncio.Lock()  # so that no table opens by rules that are being replaced

    @property
    def loaded(self) -> LoadedGame:
        return next(iter(self.loaded_games.values()))

    @property
    def first_table(self) -> GameTable:
        return next(iter(self.tables.values()))

    @property
    def bot_names(self) -> list[str]:
        """The names that a request may seat. Any other name could run arbitrary Python."""
        given = (name for table in self.tables.values() for name in table.match.seats)
        built_in = [*BUILT_IN[::-1], TRAINED, *strategies_of(self.loaded.game)]
        return list(dict.fromkeys([HUMAN, *built_in, *given]))

    def add(self, number: int, match: Match, autosave: Autosave | None) -> None:
        layout_of(match.loaded, match.sandbox)
        self.loaded_games.setdefault(len(match.seats), match.loaded)
        self.tables[number] = table = GameTable(match, autosave, self.pause)
        table.closed = number in self.links.closed
        self.seats |= {token: (table, seat) for seat, token in self.tokens(number)}

    async def set_closed(self, number: int, closed: bool) -> None:
        """Closes a table, or opens it again. Its links work only while it is open."""
        if (table := self.tables.get(number)) is None:
            raise Refused(self.loaded.words.say("That is not one of the choices."))
        (self.links.closed.add if closed else self.links.closed.discard)(number)
        table.closed = closed
        table.publish()
        await asyncio.to_thread(self.links.write)

    def is_closed_by_host(self, table: GameTable) -> bool:
        return any(self.tables.get(number) is table for number in self.links.closed)

    @property
    def player_counts(self) -> list[int]:
        """The numbers of players for which the params meet the spec's `require`."""
        compiled = self.loaded.game.compiled
        if self._counts is None or self._counts[0] is not compiled:
            self._counts = (
                compiled,
                rules.allowed_counts(compiled.document.spec, compiled.given_params),
            )
        return self._counts[1]

    def is_lost(self, token: str) -> bool:
        """Whether a link is to a table that could not be resumed."""
        numbers = (n for n, tokens in enumerate(self.links.tables) if token in tokens.values())
        return any(number not in self.tables for number in numbers)

    def tokens(self, number: int) -> list[tuple[int, str]]:
        """Returns a table's links, as pairs of a seat and a token.

        Each person has one. A table that has no people, or that only shows a saved game, has one
        link to watch by.
        """
        table = self.tables[number]
        seats = table.match.people if table.autosave else []
        return [(seat, self.links.token(number, seat)) for seat in seats or [0]]

    def overview(self) -> Json:
        """Lists the tables and their tokens for the host, who hands out the links."""
        words = self.loaded.words
        tables = [
            {
                "number": n,
                "moves": len(table.match.steps) - 1,
                "over": table.match.state.over,
                "closed": n in self.links.closed,
                "player": table.match.state.player,
                "seats": [
                    {
                        "name": words.seat(seat),
                        "person": table.match.name_of(seat),
                        "bot": bot,
                        "token": dict(self.tokens(n)).get(seat),
                    }
                    for seat, bot in enumerate(table.match.seats)
                ],
            }
            for n, table in self.tables.items()
        ]
        return {"counts": self.player_counts, "bots": self.bot_names, "tables": tables}

    def deal(self, loaded: LoadedGame, seats: Sequence[str]) -> Match:
        return Match.begin(loaded, seats, self.first_table.match.sandbox, secret_seed())

    async def open_table(self, seats: Sequence[str]) -> None:
        """Deals a game at a new table, and saves it. Raises `RulesetError`."""
        async with self._loading:
            game, say, first = self.loaded.game, self.loaded.words.say, self.links.first
            if first is None:
                raise Refused(say("A saved game can only be looked at."))
            if (number := len(self.links.tables)) >= MOST_TABLES:
                raise Refused(say("There is no room for another table."))
            if len(seats) not in self.player_counts or not {*seats} <= {*self.bot_names}:
                raise Refused(say("That is not one of the choices."))

            def begin() -> tuple[Match, Autosave]:
                loaded = self.loaded_games.get(len(seats)) or self._compile(
                    game.compiled.document, len(seats)
                )
                match = self.deal(loaded, seats)
                return match, save_new_match(table_path(first, number), match)

            self.add(number, *await asyncio.to_thread(begin))
            self.tables[number].spec_error = self.first_table.spec_error
            self.tables[number].publish()
            await asyncio.to_thread(self.links.write)

    def _compile(self, document: Document, players: int) -> LoadedGame:
        layout_of(loaded := LoadedGame.of(document, players, self.load_options))
        return loaded

    async def reload(self) -> None:
        """Reads the spec again, and moves each table to the new rules.

        If the spec has an error, the tables keep their rules and show the error.
        """
        async with self._loading:
            try:
                self.loaded_games = await asyncio.to_thread(self._read_again)
            except RulesetError as error:
                self._fail([*self.tables.values()], error)
                return
            for number, table in self.tables.items():
                loaded = self.loaded_games[len(table.match.seats)]
                try:
                    await self._renew(number + 1, table, loaded)
                except RulesetError as error:
                    self._fail([table], error)

    def _read_again(self) -> dict[int, LoadedGame]:
        assert self.spec
        document = files.read(self.spec)
        texts = [source.text for source in document.sources]
        return {
            players: old if old.texts == texts else self._compile(document, players)
            for players, old in self.loaded_games.items()
        }

    async def _renew(self, number: int, table: GameTable, loaded: LoadedGame) -> None:
        if table.match.loaded.texts != loaded.texts:
            await table.adopt(loaded)
            truncation = table.match.truncation
            stands = (
                f"the game goes on from before move {truncation.number}"
                if truncation
                else "every move stands"
            )
            message = f"note: the spec has changed. At table {number} {stands}"
            report(printable(f"{message}; the game from before is kept in {table.kept}"))
            if truncation and truncation.public_reason:
                report(f"  {printable(truncation.public_reason)}")
        elif table.spec_error:
            table.spec_error = ""
            table.publish()

    def _fail(self, tables: list[GameTable], error: RulesetError) -> None:
        message = str(error.diagnostic if isinstance(error, PlayError) else error)
        if any(table.spec_error != message[:SHOWN_ERRORS] for table in tables):
            report(message)
        for table in tables:
            table.spec_error = message[:SHOWN_ERRORS]
            table.publish()
