"""Receives an editor's requests, and hands each to the module that answers it."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from ruleset.diagnostics import Diagnostic, Region
from ruleset.language.resolve import Occurrence, Role
from ruleset.lsp import colours, renaming
from ruleset.lsp.analysis import Analysis
from ruleset.lsp.checking import Checks
from ruleset.lsp.completion import complete
from ruleset.lsp.hover import hover
from ruleset.lsp.outline import outline
from ruleset.lsp.project import Project
from ruleset.lsp.protocol import Converter, markdown, path_of
from ruleset.lsp.references import in_every_spec

AtPosition = (
    types.HoverParams
    | types.DefinitionParams
    | types.ReferenceParams
    | types.PrepareRenameParams
    | types.RenameParams
)


class Server(LanguageServer):
    def __init__(self) -> None:
        # With whole texts, no edit can be applied at the wrong place.
        super().__init__("ruleset", version("ruleset-engine"), types.TextDocumentSyncKind.Full)
        self.project = Project({}, ())
        self.uris: dict[Path, str] = {}
        self.checks = Checks(self._publish)

    def converter(self, project: Project | None = None) -> Converter:
        encoding = self.workspace.position_encoding or "utf-16"
        return Converter(project or self.project, getattr(encoding, "value", encoding), self.uris)

    def _publish(self, project: Project, file: Path, found: list[Diagnostic]) -> None:
        convert = self.converter(project)
        diagnostics = [*map(convert.diagnostic, found)]
        params = types.PublishDiagnosticsParams(convert.uri(file), diagnostics)
        self.text_document_publish_diagnostics(params)

    def look_again(self, texts: dict[Path, str]) -> Project:
        """Makes a project that knows nothing yet of what is on disk."""
        roots = [
            *(folder.uri for folder in self.workspace.folders.values()),
            self.workspace.root_uri,
        ]
        self.project = Project(texts, tuple(filter(None, map(path_of, filter(None, roots)))))
        return self.project

    def spec_of(self, uri: str) -> tuple[Path, Analysis] | None:
        file = path_of(uri)
        home = file and self.project.home_of(file)
        return (file, self.project.analysis(home)) if file and home else None

    def name_at(self, params: AtPosition) -> tuple[Analysis, Occurrence] | None:
        if not (found := self.spec_of(params.text_document.uri)):
            return None
        file, analysis = found
        name = analysis.name_at(file, *self.converter().place(file, params.position))
        return (analysis, name) if name else None


server = Server()


@server.feature(types.SHUTDOWN)
def shutdown(ls: Server, _: None) -> None:
    ls.checks.stop()


@server.feature(types.TEXT_DOCUMENT_DID_OPEN)
def did_open(ls: Server, params: types.DidOpenTextDocumentParams) -> None:
    if file := path_of(params.text_document.uri):
        ls.uris[file] = params.text_document.uri
        ls.checks.changed(
            ls.look_again({**ls.project.texts, file: params.text_document.text}), file
        )


@server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
def did_change(ls: Server, params: types.DidChangeTextDocumentParams) -> None:
    if (file := path_of(params.text_document.uri)) and params.content_changes:
        ls.project = ls.project.edited({file: params.content_changes[-1].text})
        ls.checks.changed(ls.project, file)


@server.feature(types.TEXT_DOCUMENT_DID_SAVE)
def did_save(ls: Server, params: types.DidSaveTextDocumentParams) -> None:
    if file := path_of(params.text_document.uri):
        ls.checks.saved(ls.look_again({**ls.project.texts}), file)


@server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
def did_close(ls: Server, params: types.DidCloseTextDocumentParams) -> None:
    if file := path_of(params.text_document.uri):
        others = {other: text for other, text in ls.project.texts.items() if other != file}
        ls.checks.changed(ls.look_again(others), file)


@server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
def did_change_on_disk(ls: Server, params: types.DidChangeWatchedFilesParams) -> None:
    changed = filter(None, (path_of(change.uri) for change in params.changes))
    for file in (file for file in changed if file not in ls.project.texts):
        ls.checks.changed(ls.look_again({**ls.project.texts}), file)


@server.feature(
    types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([types.CodeActionKind.QuickFix])
)
def quick_fixes(ls: Server, params: types.CodeActionParams) -> list[types.CodeAction]:
    if not (found := ls.spec_of(params.text_document.uri)):
        return []
    (file, analysis), convert = found, ls.converter()
    lines = range(params.range.start.line + 1, params.range.end.line + 2)
    return [
        types.CodeAction(
            title=f"Write `{one.edit.replacement}`",
            kind=types.CodeActionKind.QuickFix,
            diagnostics=[convert.diagnostic(one)],
            edit=convert.edits([one.edit]),
            is_preferred=True,
        )
        for one in analysis.diagnostics
        if one.edit and one.file == str(file) and one.line in lines
    ]


@server.feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=["."]))
def completion(ls: Server, params: types.CompletionParams) -> list[types.CompletionItem]:
    file = path_of(params.text_document.uri)
    if not (file and (spec := ls.project.home_of(file))):
        return []
    convert = ls.converter()
    place = convert.place(file, params.position)
    choices = complete(ls.project, spec, file, *place, ls.checks.games.get(spec))
    cursor = Region(str(file), *place, *place)
    return [convert.choice(choice, order, cursor) for order, choice in enumerate(choices)]


@server.feature(types.TEXT_DOCUMENT_HOVER)
def on_hover(ls: Server, params: types.HoverParams) -> types.Hover | None:
    if not (found := ls.spec_of(params.text_document.uri)):
        return None
    (file, analysis), convert = found, ls.converter()
    about = hover(analysis, file, *convert.place(file, params.position))
    return about and types.Hover(markdown(about[1]), convert.range(about[0]))


@server.feature(types.TEXT_DOCUMENT_DEFINITION)
def definition(ls: Server, params: types.DefinitionParams) -> list[types.Location]:
    if not (found := ls.name_at(params)):
        return []
    analysis, name = found
    places = (one.region for symbol in name.symbols for one in analysis.index.definitions(symbol))
    return [*map(ls.converter().location, dict.fromkeys(places))]


@server.feature(types.TEXT_DOCUMENT_REFERENCES)
def references(ls: Server, params: types.ReferenceParams) -> list[types.Location]:
    if not (found := ls.name_at(params)):
        return []
    specs = in_every_spec(ls.project, found[0], set(found[1].symbols))
    every = (one for spec in specs for one in spec.occurrences)
    wanted = (
        one
        for one in every
        if params.context.include_declaration or one.role is not Role.DEFINITION
    )
    return [*map(ls.converter().location, sorted({one.region for one in wanted}))]


@server.feature(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
def symbols(ls: Server, params: types.DocumentSymbolParams) -> list[types.DocumentSymbol]:
    file = path_of(params.text_document.uri)
    headings = outline(ls.project, file) if file and ls.project.home_of(file) else []
    return [*map(ls.converter().heading, headings)]


@server.feature(types.TEXT_DOCUMENT_PREPARE_RENAME)
def prepare_rename(ls: Server, params: types.PrepareRenameParams) -> types.Range | None:
    if not (found := ls.name_at(params)):
        return None
    with _refusals():
        renaming.check_renamable(found[1])
    return ls.converter().range(found[1].region)


@server.feature(types.TEXT_DOCUMENT_RENAME)
def rename(ls: Server, params: types.RenameParams) -> types.WorkspaceEdit | None:
    ls.project.forget_listings()
    if not (found := ls.name_at(params)):
        return None
    with _refusals():
        return ls.converter().edits(renaming.rename(ls.project, *found, params.new_name))


@server.feature(
    types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, types.SemanticTokensLegend(colours.TYPES, [])
)
def tokens(ls: Server, params: types.SemanticTokensParams) -> types.SemanticTokens | None:
    found = ls.spec_of(params.text_document.uri)
    return found and ls.converter().tokens(colours.tokens_in(found[1].index, found[0]))


@contextmanager
def _refusals() -> Iterator[None]:
    try:
        yield
    except renaming.Refused as refusal:
        raise JsonRpcException(str(refusal), types.LSPErrorCodes.RequestFailed.value) from None
