"""The exceptions that Ruleset raises on purpose."""

from collections.abc import Iterable, Sequence

from ruleset.diagnostics.diagnostic import Diagnostic, in_order
from ruleset.diagnostics.text import printable

SHOWN_MOVES = 300  # the most moves that the text of a `PlayError` lists


class RulesetError(Exception):
    """The base of every error that Ruleset raises on purpose."""


class SpecError(RulesetError):
    """A spec, or an option given for it, is wrong. `diagnostics` has every fault found."""

    def __init__(self, diagnostics: Iterable[Diagnostic]) -> None:
        self.diagnostics = in_order(diagnostics)
        super().__init__(self.diagnostics)

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))


class PlayError(RulesetError):
    """The rules could not go on. Playing `moves` from `seed` brings it about again."""

    def __init__(self, diagnostic: Diagnostic, seed: int, moves: Sequence[str]) -> None:
        super().__init__(diagnostic, seed, moves)
        self.diagnostic = diagnostic
        self.seed = seed
        self.moves = list(moves)

    def __str__(self) -> str:
        shown = self.moves
        if len(shown) > SHOWN_MOVES:
            shown = [*shown[: SHOWN_MOVES - 20], "…", *shown[-20:]]
        moves = printable(", ".join(shown)) or "none"
        return f"{self.diagnostic}\n  seed: {self.seed}\n  moves ({len(self.moves)}): {moves}"


class IllegalMove(RulesetError, ValueError):
    """The move cannot be played now. The message says why."""
