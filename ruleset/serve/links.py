"""The secret in each link. They are kept beside the saved game, so that links outlive a crash."""

import secrets
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, Field, ValidationError

from ruleset.output import write_atomically

MOST_TABLES = 200

Token = Annotated[str, Field(pattern=r"^[\w-]{22,64}$")]


class _File(BaseModel):
    host: Token
    tables: Annotated[list[dict[int, Token]], Field(max_length=MOST_TABLES)]


def table_path(first: Path, number: int) -> Path:
    """Where a table's game is saved. They count from 0."""
    return first.with_name(f"{first.stem}.table-{number + 1}.json") if number else first


def links_path(first: Path) -> Path:
    return first.with_name(f"{first.name}.links")


def _token() -> str:
    return secrets.token_urlsafe(16)


class Links:
    """`first` is the first table's saved game. With none, nothing is written."""

    def __init__(self, first: Path | None) -> None:
        self.first = first
        self.host = _token()
        self._tables: list[dict[int, str]] = []

    def take_over(self, first: Path) -> None:
        """Those of a game that is resumed, unless their file is gone or damaged."""
        with suppress(OSError, ValidationError):
            found = _File.model_validate_json(links_path(first).read_bytes())
            self.host, self._tables = found.host, found.tables

    @property
    def tables(self) -> int:
        return len(self._tables)

    def token(self, table: int, seat: int) -> str:
        self._tables += ({} for _ in range(len(self._tables), table + 1))
        return self._tables[table].setdefault(seat, _token())

    def write(self) -> None:
        if self.first:
            text = _File(host=self.host, tables=self._tables).model_dump_json(indent=1)
            write_atomically(links_path(self.first), text + "\n", private=True)
