"""Finds every place where a name is written, in all the specs that share its declaration."""

from pathlib import Path
from typing import NamedTuple

from ruleset.diagnostics import Region
from ruleset.language.resolve import Occurrence, Symbol
from ruleset.lsp.analysis import Analysis
from ruleset.lsp.project import Project


class Found(NamedTuple):
    """The symbols that are one name in one spec."""

    analysis: Analysis
    symbols: set[Symbol]

    @property
    def occurrences(self) -> list[Occurrence]:
        every = self.analysis.index.occurrences
        return [one for one in every if not self.symbols.isdisjoint(one.symbols)]


def in_every_spec(project: Project, home: Analysis, symbols: set[Symbol]) -> list[Found]:
    """Two specs have the same symbol if they define it at the same place."""
    found, places = {home.path: Found(home, symbols)}, set[Region]()
    while True:
        definitions = (
            d
            for one in found.values()
            for s in one.symbols
            for d in one.analysis.index.definitions(s)
        )
        new = {one.region for one in definitions} - places
        if not new:
            return list(found.values())
        places |= new
        names = {symbol.name for symbol in symbols}
        files = {Path(place.file) for place in new}
        for spec in {spec for file in files for spec in project.specs_using(file)}:
            own = found.setdefault(spec, Found(project.analysis(spec), set()))
            index = own.analysis.index
            namesakes = (symbol for name in names for symbol in index.named(name))
            own.symbols.update(
                s for s in namesakes if any(d.region in new for d in index.definitions(s))
            )
