"""The result of resolving a spec, and the questions that it answers."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

from ruleset.diagnostics import Region
from ruleset.language.resolve.symbols import Occurrence, Role, Symbol
from ruleset.spec.text.names import fold
from ruleset.spec.text.source import Span


class Index:
    """Every occurrence of a name in a spec.

    Occurrences are in the order of their places, with a base before the variant that extends it.
    `code` has each stretch of text that was read as code.
    """

    def __init__(
        self, occurrences: Iterable[Occurrence], files: Sequence[str], code: Sequence[Span] = ()
    ) -> None:
        self.code = code
        rank = {file: number for number, file in enumerate(files)}
        # A YAML alias makes one piece of text a part of several declarations.
        merged: dict[tuple[int, int, int, int, Role], Occurrence] = {}
        for found in occurrences:
            text, start, end = found.span
            place = rank[text.source.name], text.start, start, end, found.role
            if (first := merged.setdefault(place, found)) is not found:
                symbols = tuple(dict.fromkeys((*first.symbols, *found.symbols)))
                merged[place] = first._replace(symbols=symbols)
        self.occurrences = [merged[place] for place in sorted(merged)]
        self._by_symbol: dict[Symbol, list[Occurrence]] = {}
        for found in self.occurrences:
            for symbol in found.symbols:
                self._by_symbol.setdefault(symbol, []).append(found)

    @property
    def symbols(self) -> list[Symbol]:
        """Every symbol whose name is written somewhere, including the built-in ones."""
        return list(self._by_symbol)

    @property
    def unresolved(self) -> list[Occurrence]:
        return [found for found in self.occurrences if not found.symbols]

    def named(self, name: str) -> list[Symbol]:
        return self._by_name.get(fold(name), [])

    def definitions(self, symbol: Symbol) -> list[Occurrence]:
        """Returns where a symbol is declared, or else where the name's `origin` is.

        There are several places if a variant repeats the key, or if enums share the value. There
        are none for a built-in.
        """
        found = self._by_symbol.get(symbol.origin or symbol, [])
        return [one for one in found if one.role is Role.DEFINITION]

    def references(self, symbol: Symbol) -> list[Occurrence]:
        """Returns all the other places where its name is written."""
        return [one for one in self._by_symbol.get(symbol, []) if one.role is not Role.DEFINITION]

    def at(self, file: str, line: int, column: int) -> Occurrence | None:
        """Returns the name at a position, which is counted as in a `Region`.

        A position just after a name counts as on it, since that is where a cursor often is. In
        `"city{number}"` the innermost name is taken, but a generated name is taken whole.
        """
        position, (starts, placed) = (line, column), self._by_file.get(file, ([], []))
        before = placed[: bisect_right(starts, position)]
        return next((found for region, found in reversed(before) if position <= region[3:]), None)

    @cached_property
    def _by_name(self) -> dict[str, list[Symbol]]:
        symbols = defaultdict(list)
        for symbol in self._by_symbol:
            symbols[fold(symbol.name)].append(symbol)
        return symbols

    @cached_property
    def _by_file(self) -> dict[str, tuple[list[tuple[int, int]], list[tuple[Region, Occurrence]]]]:
        """For each file, where its names start, and those names. Only `at` needs the regions."""
        files = defaultdict(list)
        for found in self.occurrences:
            # The definition of a file has no text.
            if found.role is not Role.EMBEDDED and found.span.whole:
                region = found.region
                files[region.file].append((region, found))
        for placed in files.values():
            placed.sort(key=lambda pair: pair[0])
        return {file: ([r[1:3] for r, _ in placed], placed) for file, placed in files.items()}
