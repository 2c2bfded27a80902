"""Converts between Ruleset's places and results and those of the Language Server Protocol."""

import os
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from lsprotocol import types
from pygls import uris

from ruleset.diagnostics import Diagnostic, Edit, Region, printable
from ruleset.language.resolve import Kind
from ruleset.lsp import colours
from ruleset.lsp.completion import Choice
from ruleset.lsp.outline import Heading
from ruleset.lsp.project import Project
from ruleset.spec.text.source import Span

# The codec and the bytes of one unit, for each way in which an editor may count columns.
UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
SEVERITIES = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
    "note": types.DiagnosticSeverity.Information,
}
CHOICES: dict[str, types.CompletionItemKind] = {
    **dict.fromkeys(
        ("function", "move", Kind.DEFINE, Kind.ACTION), types.CompletionItemKind.Function
    ),
    **dict.fromkeys(("key", Kind.ATTR, Kind.STAT), types.CompletionItemKind.Property),
    **dict.fromkeys((Kind.VALUE, Kind.ITEM, Kind.CELL), types.CompletionItemKind.EnumMember),
    "keyword": types.CompletionItemKind.Keyword,
}
HEADINGS = {
    **dict.fromkeys(("", "components"), types.SymbolKind.Namespace),
    **dict.fromkeys(("define", "actions", "tests"), types.SymbolKind.Function),
    **dict.fromkeys(("phases", "events"), types.SymbolKind.Event),
    **dict.fromkeys(("zones", "boards", "vars"), types.SymbolKind.Variable),
    "params": types.SymbolKind.Constant,
    "items": types.SymbolKind.Class,
    "enums": types.SymbolKind.Enum,
}


def path_of(uri: str) -> Path | None:
    path = uris.to_fs_path(uri) if uri.startswith("file:") else None
    return Path(os.path.normpath(path)) if path else None


def markdown(text: str) -> types.MarkupContent:
    return types.MarkupContent(types.MarkupKind.Markdown, text)


class Converter:
    """`known` has the address by which the editor knows each open file."""

    def __init__(self, project: Project, encoding: str, known: dict[Path, str]) -> None:
        self.project, self._known = project, known
        self._codec, self._size = UNITS[encoding]

    def uri(self, file: str | Path) -> str:
        return self._known.get(Path(file)) or Path(file).as_uri()

    def _units(self, text: str) -> int:
        return len(text.encode(self._codec, "surrogatepass")) // self._size

    def place(self, file: Path, position: types.Position) -> tuple[int, int]:
        """Returns the line and the column of a position, as a `Region` counts them."""
        line, column = self.project.line(str(file), position.line + 1), 0
        left = position.character
        while column < len(line) and (left := left - self._units(line[column])) >= 0:
            column += 1
        return position.line + 1, max(1, column + 1 - line.startswith("\ufeff"))

    def _position(self, file: str, line: int, column: int) -> types.Position:
        text = self.project.line(file, line)
        return types.Position(line - 1, self._units(text[: column - 1 + text.startswith("\ufeff")]))

    def range(self, region: Region) -> types.Range:
        file = region.file
        return types.Range(self._position(file, *region[1:3]), self._position(file, *region[3:]))

    def location(self, region: Region) -> types.Location:
        return types.Location(self.uri(region.file), self.range(region))

    def diagnostic(self, found: Diagnostic) -> types.Diagnostic:
        related = [
            types.DiagnosticRelatedInformation(self.location(region), message)
            for region, message in found.related
        ]
        return types.Diagnostic(
            range=self.range(found.region),
            message=printable(found.message),
            severity=SEVERITIES[found.severity],
            code=str(found.code),
            source="ruleset",
            related_information=related or None,
        )

    def edits(self, edits: Iterable[Edit]) -> types.WorkspaceEdit:
        changes = defaultdict(list)
        for region, text in edits:
            changes[self.uri(region.file)].append(types.TextEdit(self.range(region), text))
        return types.WorkspaceEdit(changes=dict(changes))

    def choice(self, choice: Choice, order: int, cursor: Region) -> types.CompletionItem:
        replaced = self.range(cursor._replace(column=choice.column))
        return types.CompletionItem(
            label=choice.label,
            kind=CHOICES.get(choice.kind, types.CompletionItemKind.Variable),
            detail=str(choice.kind),
            documentation=markdown(choice.about) if choice.about else None,
            sort_text=f"{order:05}",
            text_edit=types.TextEdit(replaced, choice.label + choice.suffix),
        )

    def heading(self, heading: Heading) -> types.DocumentSymbol:
        return types.DocumentSymbol(
            name=heading.name,
            kind=HEADINGS.get(heading.section, types.SymbolKind.Key),
            range=self.range(heading.whole),
            selection_range=self.range(heading.region),
            children=[*map(self.heading, heading.children)],
        )

    def tokens(self, tokens: Iterable[tuple[Span, str]]) -> types.SemanticTokens:
        """Each token is five numbers, and its place is counted from the token before it."""
        placed = {span.region: kind for span, kind in tokens}
        data, last, free = list[int](), types.Position(0, 0), types.Position(0, 0)
        for region in sorted(region for region in placed if region.line == region.end_line):
            whole = self.range(region)
            start, length = whole.start, whole.end.character - whole.start.character
            if start >= free and length > 0:
                column = start.character - last.character * (start.line == last.line)
                data += (
                    start.line - last.line,
                    column,
                    length,
                    colours.TYPES.index(placed[region]),
                    0,
                )
                last, free = start, whole.end
        return types.SemanticTokens(data)
