"""An editor for the tests: a real client, with the files that it has open."""

import asyncio
import re
from pathlib import Path

from lsprotocol import types
from pygls.uris import to_fs_path


def units(text):
    return len(text.encode("utf-16-le")) // 2


def lines_of(text):
    return re.findall(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+", text) + [""]


def offset(text, position):
    lines = lines_of(text)
    start = lines[position.line].encode("utf-16-le")[: 2 * position.character]
    return sum(map(len, lines[: position.line])) + len(start.decode("utf-16-le"))


def position(text, at):
    before = lines_of(text[:at] + "x")[:-1]
    return types.Position(len(before) - 1, units(before[-1]) - 1)


class Editor:
    """In a text, `‸` marks the cursor."""

    def __init__(self, client, folder):
        self.client, self.folder, self.texts = client, folder, {}

    def id(self, name):
        return types.TextDocumentIdentifier((self.folder / name).as_uri())

    def text(self, name):
        return self.texts.get(name) or (self.folder / name).read_bytes().decode()

    def type(self, name, marked=None):
        """Opens or changes a file, and returns the arguments of a request at the cursor."""
        marked = self.text(name) if marked is None else marked
        text, uri = marked.replace("‸", ""), self.id(name).uri
        self.client.diagnostics.pop(uri, None)
        if name in self.texts:
            whole = [types.TextDocumentContentChangeWholeDocument(text)]
            changed = types.VersionedTextDocumentIdentifier(version=2, uri=uri)
            self.client.text_document_did_change(types.DidChangeTextDocumentParams(changed, whole))
        else:
            item = types.TextDocumentItem(uri, "yaml", 1, text)
            self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        self.texts[name] = text
        return {
            "text_document": self.id(name),
            "position": position(text, max(0, marked.find("‸"))),
        }

    def at(self, name, marked):
        """Puts the cursor in the first place that has this text."""
        text = self.text(name)
        assert marked.replace("‸", "") in text
        return self.type(name, text.replace(marked.replace("‸", ""), marked, 1))

    def save(self, name):
        (self.folder / name).write_bytes(self.texts[name].encode())
        self.client.text_document_did_save(types.DidSaveTextDocumentParams(self.id(name)))

    def close_all(self):
        for name in self.texts:
            self.client.text_document_did_close(types.DidCloseTextDocumentParams(self.id(name)))

    async def published(self, name, until=lambda found: True):
        """Waits for diagnostics of a file that have come since it was last typed in."""
        uri, known = self.id(name).uri, self.client.diagnostics
        async with asyncio.timeout(120):
            while uri not in known or not until(known[uri]):
                await asyncio.sleep(0.01)
        return known[uri]

    async def problems(self, name, until=lambda found: True):
        """Returns each error and warning as its code and its underlined text."""

        def brief(found):
            return [(d.code, self.cut(name, d.range)) for d in found if d.severity < 3]

        return brief(await self.published(name, lambda found: until(brief(found))))

    def cut(self, name, range):
        text = self.text(name)
        return text[offset(text, range.start) : offset(text, range.end)]

    def name_of(self, uri):
        return Path(to_fs_path(uri)).relative_to(self.folder).as_posix()

    def applied(self, edit):
        """Returns each file's text after an edit."""
        texts = {}
        for uri, edits in edit.changes.items():
            old = text = self.text(name := self.name_of(uri))
            for one in sorted(edits, key=lambda one: one.range.start, reverse=True):
                text = (
                    text[: offset(old, one.range.start)]
                    + one.new_text
                    + text[offset(old, one.range.end) :]
                )
            texts[name] = text
        return texts

    async def choices(self, name, marked):
        found = await self.client.text_document_completion_async(
            types.CompletionParams(**self.type(name, marked))
        )
        return [item.label for item in found]
