"""Keeps a server's tokens and address beside the saved game, so that links outlive a crash."""

import secrets
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, Field, ValidationError

from ruleset.output import write_atomically
from ruleset.saves.paths import MOST_TABLES, links_path

Token = Annotated[str, Field(pattern=r"^[\w-]{22,64}$")]


class Address(BaseModel):
    """Where the server listens, and the other names that browsers may use for it."""

    host: str
    port: Annotated[int, Field(ge=0, le=65535)]
    names: list[str]


class SavedLinks(BaseModel):
    host: Token
    tables: Annotated[list[dict[int, Token]], Field(max_length=MOST_TABLES)]
    address: Address | None = None
    closed: list[int] = []  # the numbers of the tables that the host has closed


def read_links(first: Path) -> SavedLinks | None:
    """Reads the links that are saved beside a game. Returns None if they are gone or damaged."""
    try:
        return SavedLinks.model_validate_json(links_path(first).read_bytes())
    except (OSError, ValidationError):
        return None


def _token() -> str:
    return secrets.token_urlsafe(16)


class Links:
    """The tokens of the host and of each seat.

    `first` is the first table's saved game, beside which they are written. If it is None, they are
    not written.
    """

    def __init__(self, first: Path | None, address: Address, old: SavedLinks | None = None) -> None:
        self.first, self.address = first, address
        self.host = old.host if old else _token()
        self.tables: list[dict[int, str]] = old.tables if old else []  # the tokens, by seat
        self.closed = set(old.closed if old else ())

    def reserve(self, count: int) -> None:
        """Reserves the first `count` table numbers, so that a new table reuses no closed one."""
        self.tables += ({} for _ in range(len(self.tables), count))

    def token(self, table: int, seat: int) -> str:
        self.reserve(table + 1)
        return self.tables[table].setdefault(seat, _token())

    def write(self) -> None:
        if self.first:
            saved = SavedLinks(
                host=self.host, tables=self.tables, address=self.address, closed=sorted(self.closed)
            )
            text = saved.model_dump_json(indent=1) + "\n"
            write_atomically(links_path(self.first), text, private=True)
